"""Makes users' text safe to show on one line."""


def one_line(text: str) -> str:
    """Escapes line breaks, control characters, and bytes of a file name that are not UTF-8."""
    return "".join(c if c.isprintable() else escaped(c) for c in text)


def escaped(character: str) -> str:
    is_raw_byte = "\udc80" <= character <= "\udcff"  # Python's way to hold one in a file name.
    return f"\\x{ord(character) - 0xdc00:02x}" if is_raw_byte else ascii(character)[1:-1]
