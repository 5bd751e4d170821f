"""How a result shows in a notebook."""

import html


class ShownAsPrinted:
    """A notebook shows what `print` would. A long line scrolls, since wrapping it would break the columns."""

    def _repr_html_(self) -> str:
        return preformatted(str(self))


def preformatted(text: str) -> str:
    return f'<pre style="white-space: pre; overflow-x: auto">{html.escape(text)}</pre>'
