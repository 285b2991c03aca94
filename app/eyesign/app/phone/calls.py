"""Turns a request into a call of a plain function, and its result into the answer."""

import asyncio
import inspect
import json
from collections.abc import Callable
from typing import Any

import msgspec
from aiohttp import web

from eyesign.app.phone.feed import Feed
from eyesign.app.phone.guard import PHONE
from eyesign.app.services.storage import QUICK_S

FEED = web.AppKey("feed", Feed)
Table = list[web.RouteDef]
Work = Callable[..., Any]

_SUPPLIED: dict[str, Callable[[web.Request], object]] = {
    "request": lambda request: request,
    "phone": lambda request: request[PHONE],
    "feed": lambda request: request.app[FEED],
    "monitor": lambda request: request.app[FEED].monitor,
    "camera": lambda request: request.app[FEED].camera(request.match_info["number"]),
}


def route(table: Table, method_and_path: str, **options: Any) -> Callable[[Work], Work]:
    """Serve the decorated function, whose signature says what it needs and gives.

    A parameter that is named in `_SUPPLIED` comes from there. Any other comes from the path, or
    else from a GET's query or a POST's JSON. The result is JSON, a response, or the bytes of a
    JPEG, which are refused while pictures are switched off and empty if there is no picture.
    A function that is not a coroutine may use the journal, and runs `in_turn`.
    """

    def register(work: Work) -> Work:
        signature = inspect.signature(work)
        supplied = [name for name in signature.parameters if name in _SUPPLIED]
        fields = [
            (name, p.annotation, msgspec.NODEFAULT if p.default is p.empty else p.default)
            for name, p in signature.parameters.items()
            if name not in supplied
        ]
        form = msgspec.defstruct("Arguments", fields)

        async def answer(request: web.Request) -> web.Response:
            feed, given = request.app[FEED], await _arguments(request, form)
            if signature.return_annotation is bytes:
                feed.check_pictures()
            given |= {name: _SUPPLIED[name](request) for name in supplied}
            if inspect.iscoroutinefunction(work):
                return _response(await work(**given))
            return _response(await in_turn(feed, lambda: work(**given)))

        method, path = method_and_path.split()
        table.append(web.route(method, path, answer, **options))
        return work

    return register


async def in_turn(feed: Feed, work: Work) -> Any:
    """Use the journal on a thread, one phone at a time, so that the monitor's writes get in."""
    async with feed.journal_turn:
        # The phone may ask about an episode that rang before the journal had it.
        await asyncio.to_thread(feed.monitor.writer.catch_up, QUICK_S)
        return await asyncio.to_thread(work)


async def _arguments(request: web.Request, form: type[msgspec.Struct]) -> dict[str, Any]:
    try:
        # msgspec's own decoder would refuse a note that ends in half an emoji.
        is_json = request.method == "POST" and form.__struct_fields__
        body = json.loads(await request.read() or "{}") if is_json else request.query
        return msgspec.structs.asdict(msgspec.convert({**body, **request.match_info}, form))
    except msgspec.ValidationError as error:
        raise web.HTTPBadRequest(reason=str(error)) from error
    except (ValueError, TypeError, RecursionError) as error:
        raise web.HTTPBadRequest(reason="The body must be a JSON object") from error


def _response(result: object) -> web.Response:
    if isinstance(result, bytes):
        return web.Response(status=200 if result else 204, body=result, content_type="image/jpeg")
    return result if isinstance(result, web.Response) else web.json_response(result or {})
