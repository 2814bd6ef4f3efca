"""Which pages of which lessons have been done."""

from typing import Any

from gui import preferences


def _all() -> dict[str, Any]:
    return preferences.get("lessons", dict[str, Any]())


def pages_done(lesson: str) -> set[int]:
    pages = _all().get(lesson)
    return {page for page in pages if isinstance(page, int)} if isinstance(pages, list) else set()


def note(lesson: str, *pages: int) -> None:
    preferences.put("lessons", _all() | {lesson: sorted(pages_done(lesson) | set(pages))})


def forget_all() -> None:
    preferences.put("lessons", {})
