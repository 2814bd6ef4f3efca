"""Every string a user reads passes through here, in the window and on the command line."""

import argparse
import gettext
import locale
import os
from collections.abc import Iterable

import resources

LANGUAGES = {"en": "English", "zh": "简体中文"}

language = "en"
_catalogue: gettext.NullTranslations = gettext.NullTranslations()


def set_language(code: str) -> None:
    global _catalogue, language
    _catalogue = gettext.translation("descent_lab", resources.FOLDER / "locale", [code], fallback=True)
    language = code


def system_language() -> str:
    named = (os.environ.get(variable) for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, named), None) or locale.setlocale(locale.LC_CTYPE)  # "Chinese (Simplified)…" on Windows
    return "zh" if name.lower().startswith(("zh", "chinese")) else "en"


def _(message: str) -> str:
    return _catalogue.gettext(message) if message else ""  # gettext keeps its own header under ""


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue.ngettext(singular, plural, count)


def N_(message: str) -> str:
    """Mark a string in a table for translation; `_` translates it where it is shown."""
    return message


def sentences(parts: Iterable[str]) -> str:
    """One after another. Chinese puts no space between them."""
    return " ".join(filter(None, parts)).replace("。 ", "。")


argparse._ = _  # type: ignore[attr-defined]  # so that its own few messages are translated too
