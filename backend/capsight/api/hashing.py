"""Turns at hashing passwords, so that a flood of sign-ins takes neither the memory nor the threads
that other requests need."""

import asyncio
from collections.abc import AsyncIterator

from fastapi import Request, params

from capsight.core.errors import TooOftenError

AT_ONCE = 2
LONGEST_WAIT_SECONDS = 20


async def _turn(request: Request) -> AsyncIterator[None]:
    turns: asyncio.Semaphore = request.app.state.hashing
    try:
        await asyncio.wait_for(turns.acquire(), LONGEST_WAIT_SECONDS)
    except TimeoutError:
        raise TooOftenError("Too many people are signing in. Try again in a minute.", 60) from None
    try:
        yield
    finally:
        turns.release()


hashes_passwords = params.Depends(_turn, scope="function")
