"""`{secret:name}` and kept values in a description, and the marks that stand in for them.

A request holds marks until it is sent, and an answer gets them back in place of the values. So the
spider, and all that it writes, never sees a value. A mark has a random part, so that neither a
page nor a query can spell one and have a secret filled in.
"""

import re
from collections.abc import Collection, Iterator
from secrets import choice
from string import ascii_lowercase
from typing import Any
from weakref import WeakSet

# Letters only, so that no reader of prices finds a number in it.
NONCE = "".join(choice(ascii_lowercase) for _ in range(14))
PLACEHOLDER = re.compile(r"\{((?:secret:)?[\w-]+)\}", re.ASCII)
MARK = re.compile(rf"{NONCE}-[\w.-]+?-{NONCE}", re.ASCII)
SECRET = "secret:"
# The Secrets of the running crawls, for the log. Here, so that no command starts with the model.
IN_USE: WeakSet[Any] = WeakSet()


def make_mark(name: str) -> str:
    """Return the mark of `token` or `secret:password`. No kind of quoting changes it."""
    return f"{NONCE}-{name.replace(':', '.')}-{NONCE}"


def with_marks(template: Any, kept: Collection[str]) -> Any:
    """Replace each secret, and each of the `kept` names, in a text or JSON value by its mark."""
    if isinstance(template, dict):
        if len(template) == 1 and None in template.values():  # how YAML reads an unquoted {name}
            written = f"{{{next(iter(template))}}}"
            if (marked := with_marks(written, kept)) != written:
                return marked
        return {key: with_marks(item, kept) for key, item in template.items()}
    if isinstance(template, list | tuple):
        return [with_marks(item, kept) for item in template]
    if not isinstance(template, str) or "{" not in template:
        return template
    return PLACEHOLDER.sub(
        lambda found: (
            make_mark(found[1]) if found[1] in kept or found[1].startswith(SECRET) else found[0]
        ),
        template,
    )


def find_marked_names(text: str) -> list[str]:
    return [mark.replace(NONCE, "")[1:-1].replace(".", ":") for mark in MARK.findall(text)]


def iter_named_texts(value: Any, name: str = "") -> Iterator[tuple[str, str]]:
    """Yield each text in a JSON value with the key that it is under."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from iter_named_texts(item, key)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from iter_named_texts(item, name)
    elif value is not None:
        yield name, str(value)


def make_variable_name(site: str, secret: str) -> str:
    """Return the environment variable of a site's secret."""
    name = f"SITESPIDERS_{site}_{secret.removeprefix(SECRET)}"
    return re.sub(r"\W", "_", name, flags=re.ASCII).upper()
