"""Which names mean the same gene or family, and which often mean something else."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from protdex.indexer.native.types import U32
from protdex.indexer.segments.array_file import ArrayFile, save_compressed
from protdex.lookup.genes.dictionary_files import Gene
from protdex.lookup.shipped import THESAURUS
from protdex.lookup.spelling.keys import name_key

_KIND = ("thesaurus", 1)
FAMILY = "FPLX:"
MAMMALS = "40674"  # the taxon of a shipped gene, which stands for its human, mouse and rat orthologs
_SEPARATOR = "\x1f"


def checksum(text: str) -> int:
    """The number under which arrays list a string."""
    return zlib.crc32(text.encode(errors="replace"))


def checksums(texts: Iterable[str]) -> U32:
    """The distinct checksums of some strings, rising."""
    return np.unique(np.fromiter(map(checksum, texts), np.uint32))


def listed_under(keys: U32, text: str) -> slice:
    """The slice of rising checksums that equal that of a string."""
    number = checksum(text)
    start = end = int(keys.searchsorted(np.uint32(number)))
    if start < len(keys) and keys.item(start) == number:
        end = int(keys.searchsorted(np.uint32(number), "right"))
    return slice(start, end)


def _identifier_keys(identifier: str) -> list[str]:
    """A UniProt accession or a user's own identifier stands alone; a bare number does not."""
    bare = identifier.partition(":")[2]
    return [identifier.lower(), *([bare.lower()] if identifier.startswith("UniProt:") else [])]


class Thesaurus:
    """Genes by number, with their names and identifiers. It is flat arrays, so that the shipped one opens at once."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._arrays = dict(arrays)
        self._genes: dict[int, Gene] = {}
        self._names: dict[int, dict[str, list[str]]] = {}
        self.popularity = self._arrays["popularity"]  # articles of the shipped corpus that surely name each gene

    def __len__(self) -> int:
        return len(self.popularity)

    @classmethod
    def build(
        cls,
        genes: Sequence[Gene],
        members: Sequence[Sequence[int]] = (),
        uses: Mapping[tuple[str, int], int] | None = None,
        **more: NDArray[Any],
    ) -> Self:
        """A thesaurus of some genes. `members` has the numbers of each family's members, and nothing for a gene."""
        records = [
            "\n".join([*map(_SEPARATOR.join, (gene.names, gene.identifiers)), gene.taxon]).encode() for gene in genes
        ]
        listed = [
            (checksum(key), number, min(uses.get((key, number), 0), 255) if uses else 0)
            for number, gene in enumerate(genes)
            for key in {
                *map(name_key, gene.names),
                *(f"#{key}" for each in gene.identifiers for key in _identifier_keys(each)),
            }
        ]
        keys, numbers, counts = np.array(sorted(listed), np.uint32).reshape(-1, 3).T.copy()
        arrays: dict[str, NDArray[Any]] = {
            "records": np.frombuffer(b"".join(records), np.uint8),
            "record_starts": np.cumsum([0, *map(len, records)], dtype=np.uint32),
            "keys": keys,
            "numbers": numbers,
            "uses": counts.astype(np.uint8),
            "families": np.array([family for family, its in enumerate(members) for _ in its], np.uint32),
            "members": np.array([member for its in members for member in its], np.uint32),
            **dict.fromkeys(("trusted", "contested"), np.empty(0, np.uint32)),
            "popularity": np.zeros(len(genes), np.uint16),
        }
        return cls(arrays | more)

    @classmethod
    @cache
    def shipped(cls) -> Self:
        """The thesaurus of HGNC, MGI, RGD and FamPlex, with what the 5,000 eLife articles show of their names."""
        return cls(ArrayFile(THESAURUS, *_KIND).arrays)

    @cached_property
    def fingerprint(self) -> int:
        """A checksum of the contents, which keys any cache that depends on them."""
        return zlib.crc32(self.popularity.data, zlib.crc32(self._arrays["records"].data))

    def save(self, path: Path) -> None:
        """Write the arrays."""
        save_compressed(path, *_KIND, self._arrays)

    def gene(self, number: int) -> Gene:
        """The gene or family with a number."""
        if number not in self._genes:
            start, end = self._arrays["record_starts"][number : number + 2]
            names, identifiers, taxon = self._arrays["records"][start:end].tobytes().decode().split("\n")
            listed = names.split(_SEPARATOR)
            self._genes[number] = Gene(listed[0], listed, identifiers.split(_SEPARATOR) if identifiers else [], taxon)
        return self._genes[number]

    def is_family(self, number: int) -> bool:
        """Whether this is a family or a complex."""
        return any(each.startswith(FAMILY) for each in self.gene(number).identifiers[:1])

    def _under(self, key: str) -> list[int]:
        numbers: list[int] = self._arrays["numbers"][listed_under(self._arrays["keys"], key)].tolist()
        return numbers

    def named(self, key: str) -> dict[int, list[str]]:
        """The genes that have a name with some `name_key`, each with those names."""
        found = {number: self._keyed(number).get(key) for number in self._under(key)}
        return {number: names for number, names in found.items() if names}

    def _keyed(self, number: int) -> dict[str, list[str]]:
        if number not in self._names:
            names: dict[str, list[str]] = {}
            for name in self.gene(number).names:
                names.setdefault(name_key(name), []).append(name)
            self._names[number] = names
        return self._names[number]

    def uses(self, key: str) -> dict[int, int]:
        """For each gene with a name, how many articles are known to mean that gene by it."""
        return dict(
            zip(self._under(key), self._arrays["uses"][listed_under(self._arrays["keys"], key)].tolist(), strict=True)
        )

    def identified(self, identifier: str) -> list[int]:
        """The genes that have an identifier, such as HGNC:11998 or P04637."""
        key = identifier.strip().lower()
        return [
            n for n in self._under(f"#{key}") if any(key in _identifier_keys(each) for each in self.gene(n).identifiers)
        ]

    @cached_property
    def _members(self) -> dict[int, list[int]]:
        direct: dict[int, list[int]] = {}
        for family, member in zip(self._arrays["families"].tolist(), self._arrays["members"].tolist(), strict=True):
            direct.setdefault(family, []).append(member)

        def within(family: int) -> list[int]:
            return [each for member in direct.get(family, ()) for each in (member, *within(member))]

        return {family: list(dict.fromkeys(within(family))) for family in direct}

    def members(self, family: int) -> list[int]:
        """A family's members, at any depth."""
        return self._members.get(family, [])

    def lists(self, name: str, text: str) -> bool:
        """Whether one of the shipped sets, `trusted`, `doubtful`, `contested` or `english`, has a string."""
        span = listed_under(self._arrays[name], text)
        return bool(span.stop > span.start)

    def is_english(self, word: str) -> bool:
        """Whether a word in lower case is English."""
        return self.lists("english", word)

    def symbols(self, key: str) -> list[str]:
        """The approved symbols that have a `name_key`. Those of human, mouse and rat are a gene's first three names."""
        return [name for gene, names in self.named(key).items() for name in names if name in self.gene(gene).names[:3]]
