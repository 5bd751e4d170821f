"""Every spelling of every operator, how tightly each binds, and what to say about near misses."""

from __future__ import annotations

from nandnet.ir.circuit import WIDE_KINDS, Kind

# (terminal of the grammar, meaning): spellings. Words are in lower case here, and match in any case.
_SPELLINGS = {
    ("PRIME", "not"): "' ’ ′ ‘ ´ ʼ ʹ ˊ ᶜ ꞌ \\prime",
    ("PREFIX", "not"): r"~ ! ¬ ∼ ˜ ⌐ not \neg \lnot \sim \bar \overline \widebar \overbar",
    ("OPERATOR", "and"): r"& && ∧ ˄ ⋀ Λ ᴧ /\ and \land \wedge \& ∩ \cap "
    r"* . · ⋅ ∙ • ∗ × \cdot \cdotp \times \bullet \ast",
    ("OPERATOR", "xor"): r"^ ˆ ⊕ ⨁ ⊻ (+) xor \oplus \bigoplus \veebar",
    ("OPERATOR", "or"): r"+ | || ∨ ˅ ⋁ \/ or \lor \vee ∪ \cup",
    ("OPERATOR", "implies"): r"-> => --> ==> –> —> → ⇒ ⟶ ⟹ ➔ ⊃ implies "
    r"\to \rightarrow \Rightarrow \longrightarrow \Longrightarrow \implies \supset",
    ("OPERATOR", "iff"): r"<-> <=> <--> <==> ↔ ⇔ ⟷ ⟺ iff "
    r"\leftrightarrow \Leftrightarrow \longleftrightarrow \Longleftrightarrow \iff",
    ("OPERATOR", "nand"): r"↑ ⊼ ~& nand \uparrow \barwedge",
    ("OPERATOR", "nor"): r"↓ ⊽ ~| nor \downarrow",
    ("OPERATOR", "xnor"): r"⊙ ⨀ ~^ ^~ == === ≡ xnor \odot \equiv",
    ("OPERATOR", "differs"): r"!= !== ≠ \ne \neq",
    ("NUMBER", "0"): r"false ⊥ \bot",
    ("NUMBER", "1"): r"true ⊤ \top",
    ("QUESTION", "choice"): "?",
    ("_COLON", ""): ":",
    ("_COMMA", ""): ",",
    ("_EQUALS", ""): r"= := ≔ ≜ \coloneqq",
    ("_END", ""): r"; \\",
    ("OPEN", ")"): "(",
    ("OPEN", "]"): r"[ \lbrack",
    ("OPEN", "}"): r"{ \{",
    ("_CLOSE", ")"): ")",
    ("_CLOSE", "]"): r"] \rbrack",
    ("_CLOSE", "}"): r"} \}",
    # Marks that only affect how a formula is set.
    ("", ""): "\u200b \u200c \u200d \u2060 \u2061 \u2062 \ufe0e \ufe0f \ufeff \xad "
    r"$ \( \) \[ \] \, \; \: \! \quad \qquad \left \right \displaystyle \textstyle \nonumber "
    r"\big \Big \bigg \Bigg \bigl \bigr \Bigl \Bigr \biggl \biggr \Biggl \Biggr",
}
SYMBOLS = {spelling: symbol for symbol, spellings in _SPELLINGS.items() for spelling in spellings.split()}
SYMBOLS |= {"\n": ("_END", ""), "\\ ": ("", "")}

# Inside step(...), these take the place of the above.
_ARITHMETIC = {
    "plus": "+",
    "minus": "- − – — ‐ ‑ ‒",
    "times": r"* · ⋅ ∙ • ∗ × \cdot \times",
    "over": "/ ÷",
    ">": r"> \gt",
    "<": r"< \lt",
    ">=": r">= ≥ ⩾ \ge \geq",
    "<=": r"<= ≤ ⩽ \le \leq",
}
ARITHMETIC = {each: meaning for meaning, spellings in _ARITHMETIC.items() for each in spellings.split()}
COMPARISONS = (">", "<", ">=", "<=")
ARITHMETIC_NODES = frozenset({"plus", "minus", "times", "over", *COMPARISONS})

# Tightest first. An operator that is not here takes two operands, and mixes with no other.
BINDING = {"and": 1, "times": 1, "xor": 2, "or": 3, "plus": 3, "implies": 4, "iff": 5}
BINDING |= dict.fromkeys(COMPARISONS, 6)
ASSOCIATIVE = ("and", "xor", "or", "times", "plus")

WIDE_GATES = {kind.value: kind for kind in WIDE_KINDS}
GATES = {**WIDE_GATES, "not": Kind.NOT, "iff": Kind.XNOR, "differs": Kind.XOR, "choice": Kind.MUX}

# Spellings that tell how the rest of the text is meant.
CARETS = {"^", "ˆ"}
LOGICIANS_OR = {"∨", "˅", "⋁", "\\/", r"\lor", r"\vee"}
_LOGIC_SYMBOLS = r"¬ ⌐ ∼ \neg \lnot \sim ∧ ˄ ⋀ Λ ᴧ /\ \land \wedge ≡ \equiv ↑ ↓ ⊻ ⊤ \top ⊥ \bot"
LOGIC_SYMBOLS = {*_LOGIC_SYMBOLS.split(), *LOGICIANS_OR}
ENGINEERS_OR = {"+", "|", "||"}
_CODE_SYMBOLS = r"& && | || ? == === != !== ~& ~| ∧ ˄ ⋀ Λ ᴧ /\ \& \land \wedge"
CODE_STYLE = {*_CODE_SYMBOLS.split(), *LOGICIANS_OR}

STATEMENT_WORDS = {
    **dict.fromkeys(("input", "inputs"), ("PORTS", "inputs")),
    **dict.fromkeys(("output", "outputs"), ("PORTS", "outputs")),
    "within": ("PORTS", "within"),
    "dontcare": ("DONTCARE", ""),
    "def": ("_DEF", ""),
    "assign": ("", ""),
}

_NOT_IS = "NOT is written A' or ~A"
_NEAR_MISSES = {
    "- − – — ‐ ‑ ‒": ("minus is not a Boolean operator", f"{_NOT_IS}; arithmetic belongs inside step(...)"),
    "/ \\ ÷": ("{} is not a Boolean operator", _NOT_IS),
    "¯ ‾ ˉ": ("this bar stands over no letter", _NOT_IS),
    '" “ ” „': ("{} is not a Boolean operator", f"{_NOT_IS}; backticks quote a name, as in `carry in`"),
    "<= <- ← ⇐": ("{} has no one meaning", "define with y = a & b, and write implication as p -> q"),
    "> < >= ≥ ≤": ("{} compares numbers, not bits", "write p -> q to imply, or step(a + b > 1) for a neuron"),
    "<> /=": ("{} is not an operator here", "write != or xor"),
    "&= |= ^= +=": ("{} would change a signal", "a signal is defined once: give the result a new name"),
    "⊗ \\otimes": ("{} means AND, XOR or XNOR, depending on the book", "write and, xor or xnor"),
    "∣ \\mid": ("{} means OR or NAND, depending on the book", "write or, or nand"),
    "%": ("% is not a Boolean operator", "a comment starts with # or //"),
    "∑ ∏ \\sum \\prod \\Sigma \\Pi": ("{} needs a list of rows in brackets", "write F(A,B,C) = Σm(1,2,4)"),
}
NEAR_MISSES = {each: advice for spellings, advice in _NEAR_MISSES.items() for each in spellings.split()}
