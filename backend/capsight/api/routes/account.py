"""One's own account."""

from fastapi import APIRouter

from capsight.api.dependencies import OpenHome, UserId
from capsight.services.accounts import own
from capsight.services.accounts.views import Me

router = APIRouter(prefix="/me")


@router.get("")
def get_me(home: OpenHome, user: UserId) -> Me:
    return own.describe(home, user)
