"""Settings as people type them, in a form or after `--set`, and back again."""

import re

from ocrsite.ml.errors import InputError


def setting_text(value: object) -> str:
    """A setting's value as text that `setting_value` reads back exactly."""
    if isinstance(value, list | tuple):
        return ",".join(map(setting_text, value)) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "auto" if value is None else str(value)


def setting_value(text: str, *, is_list: bool) -> str | list[str] | None:
    """Typed text in the shape of its setting. The config then reads numbers, and yes or no."""
    text = text.strip().lower()
    if text in ("", "auto"):
        return None
    if not is_list:
        return text
    if re.search(r"\d,0\d", text):
        raise InputError(f"In “{text}”, commas separate the items. Write a number without any.")
    return [] if text == "none" else re.findall(r"[^\s,;()\[\]]+", text)
