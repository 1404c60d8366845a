"""A passage alone, and in the middle of 5,000 words that name no protein and no organism."""

import random

_SUBJECTS = (
    "The samples|These cultures|Both groups|The controls|All replicates|The remaining fractions|Our preparations"
)
_VERBS = "were examined|were compared|behaved alike|were measured again|changed little|were kept cold|were imaged"
_ENDINGS = (
    "after two days of growth|under the same conditions|in three independent experiments|as described earlier|"
    "before the medium was changed|although the signal was weak|once the treatment had ended|in the second series"
)


def alone(passage):
    return passage


def in_long_article(passage):
    pick = random.Random(0).choice

    def paragraph():
        return " ".join(
            " ".join(pick(each.split("|")) for each in (_SUBJECTS, _VERBS, _ENDINGS)) + "." for _ in range(9)
        )

    paragraphs = [paragraph() for _ in range(60)]
    paragraphs[30] += f" {passage}"
    return "\n\n".join(paragraphs)


SETTINGS = alone, in_long_article
