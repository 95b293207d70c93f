"""The ways in which an import can fall short."""


class BadInput(Exception):
    """Nothing can be imported. The argument is the one line that the user sees."""


class BadUsage(BadInput):
    """The command line is wrong."""


class CannotCarry(Exception):
    """One declaration has no counterpart. It is listed, and the import goes on."""


class Unreadable(Exception):
    """A piece of C++ is more than an expression over one constant. It becomes a hook."""
