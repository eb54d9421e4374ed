"""The steps of a method, as tables and notes name them."""

from imbrun.methods.registry import NONE, ROLES

#: The axes of a study in which these steps have several choices.
STEPS: tuple[str, ...] = ROLES
#: For each step of a method its choices in full, by their place on that step's axis.
Steps = dict[str, dict[str, str]]


def pipeline(steps: Steps) -> str:
    """A method's steps as text.

    >>> pipeline({"sampler": {"": "smote"}, "classifier": {"lda": "lda", "svm": "svm(C=3)"}})
    'smote+(lda or svm(C=3))'
    """
    used = [list(choices.values()) for choices in steps.values() if {*choices.values()} != {NONE}]
    if len(used) == 1:
        return " or ".join(used[0])
    return "+".join(f"({' or '.join(texts)})" if len(texts) > 1 else texts[0] for texts in used)
