"""Text that may not be UTF-8: Windows writes zip names and tables in its country's code page."""

from charset_normalizer import from_bytes

from ocrsite.ml.readers.context import Context

# Where the text is too short to tell, the earlier one is taken.
ZIP_CODE_PAGES = ("cp932", "cp866", "gbk", "cp949", "cp850", "cp950", "cp1251")
TEXT_CODE_PAGES = ("cp932", "cp1251", "cp1252", "gbk", "cp949", "cp1250", "cp950")
_UNICODE = ("ascii", "utf_8", "utf_16")


def encoding_of(sample: bytes, code_pages: tuple[str, ...], name: str, context: Context) -> str:
    """Unicode if the sample is that, else the user's code page or the likeliest, which is noted."""
    known = [*_UNICODE, *code_pages]
    matches = {
        encoding: match
        for match in from_bytes(sample, cp_isolation=known, threshold=10)
        for encoding in match.could_be_from_charset
        if encoding in known and (encoding != "utf_16" or match.bom)
    }
    if "utf_16" in matches:
        return "utf-16"
    if matches.keys() & _UNICODE:
        return "utf-8-sig"
    ranked = sorted(matches, key=lambda page: (round(matches[page].chaos, 1), known.index(page)))
    encoding = context.options.encoding or next(iter(ranked), "latin-1")
    context.chosen["encoding"] = encoding
    context.choices["encoding"] = {page: _showing(str(matches[page])) for page in ranked}
    if not context.options.encoding:
        context.assume(
            f"{name} is not in UTF-8, and was read as {encoding}. "
            f"If the class names look wrong, choose another encoding."
        )
    return encoding


def _showing(text: str) -> str:
    """The first few different characters that depend on the encoding."""
    return "".join(dict.fromkeys(letter for letter in text[:65536] if not letter.isascii()))[:12]
