"""Measure the matcher: python -m benchmarks.matching DATA [--left-out] [--scale]"""

import argparse
import random
import re
import resource
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import combinations, count, islice
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean
from string import ascii_lowercase, digits

from benchmarks.matching_data import UNSEEN_CATALOGUE, Labelled, read_set, searches, searches_in
from sitespiders.comparison.matching import group_offers, match
from sitespiders.comparison.matching.scoring import Model
from sitespiders.items import Offer

_SEARCH_FOLDS = 3
_SEARCHES_IN_A_CATALOGUE = 60
# The least confidence of each band that is reported.
_BANDS = (0.9, 0.7, 0)


def measure(data: Path) -> dict[str, float]:
    """F1 and precision, for each set, of the pairs across shops that share a group."""
    figures: dict[str, float] = {}
    for labelled in _measured_sets(data):
        figures |= _figures(labelled.name, [_tally(labelled)])
        if labelled.name == UNSEEN_CATALOGUE:
            found = searches_in(labelled, _SEARCHES_IN_A_CATALOGUE)
            figures |= _figures(f"{labelled.name} searches", map(_tally, found))
            figures |= _measure_confidence(labelled)
    return figures


def measure_left_out(data: Path) -> dict[str, float]:
    """The same, each with trees fitted without that set; and the searches, a third at a time."""
    from benchmarks.fit_matcher import fit, lessons

    every, figures = lessons(data), dict[str, float]()

    def model_without(names: set[str]) -> Model:
        return Model.from_weights(fit([lesson for lesson in every if lesson.name not in names]))

    for labelled in _measured_sets(data):
        if (name := labelled.name.replace("-test", "-train")) in {one.name for one in every}:
            figures |= _figures(labelled.name, [_tally(labelled, model_without({name}))])
    tallies = []
    for start in range(_SEARCH_FOLDS):
        fold = list(searches())[start::_SEARCH_FOLDS]
        model = model_without({search.name for search in fold})
        tallies += [_tally(search, model) for search in fold]
    return figures | _figures("searches", tallies)


def measure_scale(data: Path, size: int) -> dict[str, float]:
    """CPU time and the peak memory of the whole process, so call it in a fresh one."""
    offers = list(islice(_endless_offers(data), size))
    start = time.process_time()
    match(offers)
    return {
        f"{size:,} offers, seconds": time.process_time() - start,
        f"{size:,} offers, peak MB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
    }


def _measure_confidence(catalogue: Labelled) -> dict[str, float]:
    """By band of confidence, the share of offers that are one product with most of their group."""
    product = dict(zip(map(id, catalogue.offers), catalogue.products, strict=True))
    verdicts: dict[float, list[bool]] = {band: [] for band in _BANDS}
    for group in group_offers(catalogue.offers):
        for offer, evidence in zip(group.offers, group.evidence, strict=True):
            others = [product[id(other)] for other in group.offers if other.site != offer.site]
            if evidence and others:
                band = next(band for band in _BANDS if evidence.confidence >= band)
                verdicts[band].append(2 * others.count(product[id(offer)]) >= len(others))
    return {f"right at confidence {band} and up": fmean(right) for band, right in verdicts.items()}


def _measured_sets(data: Path) -> list[Labelled]:
    folders = sorted((data / "matching").iterdir())
    return [read_set(folder) for folder in folders if not folder.name.endswith("-train")]


def _tally(labelled: Labelled, model: Model | None = None) -> tuple[int, int, int]:
    """How many pairs were matched rightly, were matched, and should have been."""
    place = {id(offer): at for at, offer in enumerate(labelled.offers)}
    verdicts = [
        labelled.labels.get((place[id(one)], place[id(other)]))
        for group in group_offers(labelled.offers, model=model)
        for one, other in combinations(group.offers, 2)
        if one.site != other.site
    ]
    unlabelled = 0 if labelled.lists_every_match else verdicts.count(None)
    return verdicts.count(True), len(verdicts) - unlabelled, sum(labelled.labels.values())


def _figures(name: str, tallies: Iterable[tuple[int, int, int]]) -> dict[str, float]:
    right, matched, wanted = map(sum, zip(*tallies, strict=True))
    return {name: 2 * right / (matched + wanted), f"{name} precision": right / max(matched, 1)}


def _endless_offers(data: Path) -> Iterator[Offer]:
    """Every set's offers again and again, each time with other brands and model numbers."""
    folders = sorted((data / "matching").iterdir())
    offers = [offer for folder in folders for offer in read_set(folder).offers]
    random.Random(0).shuffle(offers)
    for round_ in count():
        dice = random.Random(round_)
        cipher = str.maketrans(
            ascii_lowercase + digits,
            "".join(dice.sample(ascii_lowercase, 26) + dice.sample(digits, 10)),
        )
        for offer in offers:
            yield replace(offer, name=_disguised(offer, cipher), url=f"{offer.url}/{round_}")


def _disguised(offer: Offer, cipher: dict[int, int]) -> str:
    name = (offer.name or "").lower()
    return re.sub(r"^\w+|\w*[a-z]\w*\d\w*", lambda word: word[0].translate(cipher), name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds matching/ and listings/")
    parser.add_argument("--left-out", action="store_true", help="refit without each set")
    parser.add_argument("--scale", action="store_true", help="time 10,000 and 100,000 offers")
    args = parser.parse_args()
    # First, because a new process inherits this one's peak memory.
    for size in (10_000, 100_000) if args.scale else ():
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            _show(fresh.submit(measure_scale, args.data, size).result())
    _show(measure(args.data))
    if args.left_out:
        _show(measure_left_out(args.data), "left out: ")


def _show(figures: dict[str, float], prefix: str = "") -> None:
    for name, figure in figures.items():
        print(f"{prefix + name:56}{figure:9.3f}", flush=True)


if __name__ == "__main__":
    main()
