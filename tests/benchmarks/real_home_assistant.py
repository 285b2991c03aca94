"""Checks eyesign's messages, and the manual's automation, against a real Home Assistant.

Run it with a Python that has `homeassistant` and `paho-mqtt`, on a network of loopback alone:

    unshare -rn sh -c 'ip link set lo up && PYTHON tests/benchmarks/real_home_assistant.py EYESIGN'

EYESIGN is the command that runs eyesign, such as `.venv/bin/eyesign`.
"""

import asyncio
import json
import logging
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import yaml
from homeassistant import auth, bootstrap, config_entries, core, loader
from homeassistant.const import __version__
from homeassistant.setup import async_setup_component

ROOT = Path(__file__).resolve().parents[2]
ALARM, FAULT = (f"binary_sensor.eyesign_cot_{name}" for name in ("alarm", "fault"))


async def started(folder):
    """Return Home Assistant with MQTT, a lamp and the automation."""
    hass = core.HomeAssistant(str(folder))
    hass.config.skip_pip = True
    loader.async_setup(hass)
    hass.config_entries = config_entries.ConfigEntries(hass, {})
    await bootstrap.async_load_base_functionality(hass)
    hass.auth = await auth.auth_manager_from_config(hass, [], [])
    manual = (ROOT / "docs/waking.md").read_text()
    automation = yaml.safe_load(re.search("```yaml(.*?)```", manual, re.S)[1])
    config = {"http": {"server_host": "127.0.0.1"}, "automation": [automation]}
    (folder / "configuration.yaml").write_text(
        json.dumps({"mqtt": {"light": {"name": "bedroom", "command_topic": "lamp"}}})
    )
    for name in ("homeassistant", "http", "automation"):
        assert await async_setup_component(hass, name, config)
    flows = hass.config_entries.flow
    form = await flows.async_init("mqtt", context={"source": "user"})
    await flows.async_configure(form["flow_id"], {"broker": "127.0.0.1", "port": 1883})
    await hass.async_start()
    return hass


async def check(folder, running):
    def start(*command, **options):
        process = running.enter_context(subprocess.Popen(command, **options))
        running.callback(os.killpg, process.pid, signal.SIGKILL)
        return process

    async def until(what, entity, holds):
        began = time.monotonic()
        while not ((state := hass.states.get(entity)) and holds(state)):
            assert time.monotonic() < began + 120, (what, hass.states.async_all())
            await asyncio.sleep(0.01)
        print(f"{time.monotonic() - began:6.2f} s  {what}")

    def watch(computer, bed):
        (home := folder / computer).mkdir()
        chosen = {"mqtt_commands": computer == "one", "mqtt_with_picture": computer == "one"}
        (home / "settings.json").write_text(json.dumps(chosen | {"mqtt_url": "mqtt://127.0.0.1"}))
        command = [*sys.argv[1:], "watch", "--headless", "--bed", bed, video]
        return start(*command, env=os.environ | {"EYESIGN_HOME": str(home)}, process_group=0)

    (folder / "broker.conf").write_text("listener 1883 127.0.0.1\nallow_anonymous true\nuser root")
    start("mosquitto", "-c", folder / "broker.conf", stderr=subprocess.DEVNULL, process_group=0)
    video = shutil.copy(ROOT / "models/eyesign/models/demo.mp4", folder / "cot.mp4")
    hass = await started(folder)
    print("Home Assistant", __version__)
    try:
        first, _ = watch("one", "Cot"), watch("two", "Door")
        for bed in ("cot", "door"):
            await until(bed, f"sensor.eyesign_{bed}_state", lambda s: s.state == "watching")
        await until("the alarm", ALARM, lambda s: s.state == "on")
        episode = "event.eyesign_cot_episode"
        await until("its event", episode, lambda s: s.attributes["event_type"] == "alert")
        await until("its picture", "image.eyesign_cot_eyes", lambda s: s.state != "unknown")
        for lit in ("on", "off"):
            await until(f"the lamp is {lit}", "light.bedroom", lambda s, lit=lit: s.state == lit)
        for state in hass.states.async_all():
            print(f"          {state.entity_id}: {state.state} {dict(state.attributes)}")
        button = {"entity_id": "button.eyesign_cot_acknowledge"}
        await hass.services.async_call("button", "press", button, blocking=True)
        await until("the button has answered", ALARM, lambda s: s.state == "off")
        flashing = "automation.flash_the_lamp_for_eyesign"
        await until("the flashing ends", flashing, lambda s: not s.attributes["current"])
        # Its connection stays open and falls silent, as in a power cut.
        os.killpg(first.pid, signal.SIGSTOP)
        await until("a dead computer shows", FAULT, lambda s: s.state == "unavailable")
        await until("the lamp flashes for that", flashing, lambda s: s.attributes["current"])
    finally:
        await hass.async_stop()


if __name__ == "__main__":
    logging.basicConfig(level=logging.WARNING)
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as processes:
        asyncio.run(check(Path(scratch), processes))
