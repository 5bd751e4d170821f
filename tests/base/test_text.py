import shlex

import pytest

from nandnet.base.text import shell_word


@pytest.mark.parametrize(
    ("text", "word"), [("y", "y"), ("a[0]", '"a[0]"'), ("S,C", '"S,C"'), ("Q'", '"Q\'"'), ("$(a)", "'$(a)'")]
)
def test_a_hint_quotes_for_every_shell_and_names_stay_text(text, word):
    assert shell_word(text) == word
    assert shlex.split(word) == [text]
