"""Reading and checking a folder of language files."""

from collections.abc import Collection
from importlib.resources.abc import Traversable
from typing import Any

from sitespiders.errors import InputError, unknown_name_message
from sitespiders.vocabulary.notation import expand_phrase

# The file that declares the concepts, and the keys of those that are tables.
REFERENCE_LANGUAGE = "en"
# The one file that is not a language's. page/class_names.py reads it.
CLASS_NAMES = "class_names"

# The keys and the index that lead to a value in a file.
_Place = tuple[str | int, ...]


class LanguageFile:
    """One language's concepts. A concept's phrases are checked when they are first asked for."""

    def __init__(self, path: Traversable, known_concepts: Collection[str] | None) -> None:
        self._path = path
        self.concepts = self._check_keys(self._unpack(_parse(path)), (), known_concepts)

    def phrases(self, concept: str) -> list[str]:
        return self._expand(self.concepts[concept], (concept,)) if concept in self.concepts else []

    def table(self, concept: str, known_keys: Collection[str] | None) -> dict[str, list[str]]:
        entries = self._check_keys(self.concepts.get(concept, {}), (concept,), known_keys)
        return {key: self._expand(phrases, (concept, key)) for key, phrases in entries.items()}

    def _unpack(self, node: Any) -> Any:
        """Turn YAML nodes into plain values. Kept as they are, they slow the garbage collector."""
        if node.id == "scalar":
            return node.value
        if node.id == "sequence":
            return [item.value if item.id == "scalar" else None for item in node.value]
        entries = {}
        for key, value in node.value:
            if (name := str(key.value)) in entries:
                raise InputError(f"{name} is given twice", self._path, key.start_mark.line + 1)
            entries[name] = self._unpack(value)
        return entries

    def _check_keys(
        self, entries: Any, place: _Place, known: Collection[str] | None
    ) -> dict[str, Any]:
        kind = f"key of {place[0]}" if place else "concept"
        if not isinstance(entries, dict):
            raise self._error(f"expected a {kind} with its phrases, as `name: [one, two]`", place)
        for name in entries:
            if known is not None and name not in known:
                raise self._error(unknown_name_message(kind, name, known), (*place, name))
        return entries

    def _expand(self, written: Any, place: _Place) -> list[str]:
        name, phrases = place[-1], []
        if not isinstance(written, list):
            raise self._error(f"{name}: expected a list of phrases, as `[one, two]`", place)
        for index, phrase in enumerate(written):
            if phrase is None:
                cause = f"{name}: put a phrase with a colon or a [ in quotes"
                raise self._error(cause, (*place, index))
            try:
                phrases += expand_phrase(phrase)
            except ValueError as error:
                raise self._error(f"{name}: {phrase!r} {error}", (*place, index)) from None
        return phrases

    def _error(self, cause: str, place: _Place) -> InputError:
        marked = node = _parse(self._path)
        for step in place:
            if isinstance(step, int):
                marked = node = node.value[step]
            else:
                marked, node = next(pair for pair in node.value if str(pair[0].value) == step)
        return InputError(cause, self._path, marked.start_mark.line + 1)


class Vocabulary:
    """The language files of one folder, by their names: `de` for `de.yaml`."""

    def __init__(self, folder: Traversable) -> None:
        self._reference = LanguageFile(folder / f"{REFERENCE_LANGUAGE}.yaml", None)
        self.languages = {REFERENCE_LANGUAGE: self._reference}
        for path in sorted(folder.iterdir(), key=lambda path: path.name):
            language, _, suffix = path.name.partition(".")
            if suffix == "yaml" and language not in (*self.languages, CLASS_NAMES):
                self.languages[language] = LanguageFile(path, self._reference.concepts)

    def phrases(self, concept: str) -> list[str]:
        """Return a concept's phrases in every language."""
        self._require(concept)
        return [phrase for file in self.languages.values() for phrase in file.phrases(concept)]

    def table(self, concept: str) -> dict[str, list[str]]:
        """Return a concept's phrases in every language, by key."""
        self._require(concept)
        merged: dict[str, list[str]] = {key: [] for key in self._reference.table(concept, None)}
        for file in self.languages.values():
            for key, phrases in file.table(concept, merged).items():
                merged[key] += phrases
        return merged

    def _require(self, concept: str) -> None:
        if concept not in self._reference.concepts:
            raise KeyError(f"{REFERENCE_LANGUAGE}.yaml has no concept {concept!r}")


def _parse(path: Traversable) -> Any:
    """Return the file's YAML nodes, whose values are all text and which know their lines.

    The parser of the user's files is pure Python, and would add half a second to every run.
    """
    import yaml

    try:
        root = yaml.compose(path.read_bytes(), yaml.CBaseLoader)
    except yaml.MarkedYAMLError as error:
        cause = f"not valid YAML: {error.problem}"
        if error.context_mark:
            cause += f" ({error.context} from line {error.context_mark.line + 1})"
        raise InputError(cause, path, error.problem_mark.line + 1) from error
    except yaml.YAMLError as error:
        raise InputError("is not text in UTF-8", path) from error
    if root is None:
        raise InputError("is empty", path)
    return root
