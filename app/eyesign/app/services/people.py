"""Lists, adds and changes the people who are watched."""

from dataclasses import replace

from eyesign.app.services.storage import changing, with_journal
from eyesign.core.journal import people, query
from eyesign.core.person import Eyes

everyone = with_journal(people.everyone)
add = with_journal(people.named)
known = with_journal(query.known_name)
save_alarm_rules = with_journal(people.save_alarm_rules)


def rename(name: str, new_name: str) -> None:
    with changing() as journal:
        people.rename(journal, name, new_name)


def set_eyes(name: str, eyes: Eyes) -> None:
    with changing() as journal:
        if person := people.find(journal, name):
            people.save(journal, replace(person, eyes=eyes))
