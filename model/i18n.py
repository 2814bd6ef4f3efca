"""Every string a user reads passes through here, in the window and on the command line."""

import gettext

import resources

_catalogue: gettext.NullTranslations = gettext.NullTranslations()


def set_language(language: str) -> None:
    """Translate from now on. A language with no catalogue reads as English."""
    global _catalogue
    _catalogue = gettext.translation("descent_lab", resources.FOLDER / "locale", [language], fallback=True)


def _(message: str) -> str:
    return _catalogue.gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue.ngettext(singular, plural, count)


def N_(message: str) -> str:
    """Mark a string in a table for translation; `_` translates it where it is shown."""
    return message
