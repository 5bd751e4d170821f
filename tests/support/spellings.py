"""Formulas as people write them: those that are read, and those that are refused."""

import re

# The inputs and the output's column, then its spellings, with three spaces or a line break between them.
READINGS = {
    ("A", "10"): r"""
        A'   A’   A′   A‘   A´   Aʼ   Aʹ   Aᶜ   ~A   !A   ¬A   ￢A   ∼A   not A   NOT A   Not(A)
        (A)'   [A]'   A'''   A‴   Ā   A̅   A ̅   (A)̅   \bar A   \bar{A}   \overline A
        \overline{A}   \neg A   \lnot A   \sim A   A^\prime   A^{\prime}   $A^{c}$   $A^{'}$   ~~~A
        !A''   A ⊕ 1   A ↑ A   A nor A   A -> 0   A → ⊥   A == false   𝐴′   Ａ'   \text{not } A
        \overline{\overline{\overline{A}}}   nand(A)   A '   F(A) = Σm(0)   F(A) = ΠM(1)""",
    ("A", "01"): r"""
        A″   A̿   ~A'   A + 0   A·1   A.1   1*A   1(A)   (1)(A)   AA   A + AA'   A & TRUE   A ∧ ⊤
        A \land \top   ((A))   {A}   A & 1'h1   A | 1'B0   y := A   y = A;   and(A)
        \overline{\bar{A}}   A /* or B */   A // or B""",
    ("A B", "0001"): r"""
        A*B   A * B   A.B   A . B   A·B   A⋅B   A∙B   A•B   A∗B   A×B   A&B   A&&B   A∧B   A⋀B   AΛB
        A /\ B   A∩B   A＆B   A and B   A AND B   A B   (A)(B)   A(B)   (A)B   [A][B]   BA   𝐴𝐵   ＡＢ
        and(A, B)   And(A,B)   AND (A, B)   A\cdot B   A \times B   A\land B   A\wedge B   A \& B
        A\,B   A\;B   A\ B   $AB$   $$A B$$   \(AB\)   \[AB\]   \mathrm{A}\mathrm{B}
        A \text{ and } B   A \mathbin{\&} B   \mathit{AB}   {A}{B}   (A'+B')'   A and(B)
        \overline{\overline{A}+\overline{B}}   F = AB   F(A,B) = AB   F (A, B) = A B
        F\left(A,B\right) = AB   inputs A B; AB   input A, B; output F; F = AB
        Inputs: A, B; Outputs: F; F = BA   assign F = A & B;   F(A,B) = m(3)   F(A,B) = minterms(3)
        F(A,B) = M(0,1,2)   F(A,B) = maxterms(0-2)   `A` & `B`""",
    ("A B", "0111"): r"""
        A+B   A＋B   A|B   A||B   A∨B   A⋁B   A \/ B   A∪B   A v B   A V B   (A)v(B)   A OR B
        or(A,B)   A\lor B   A\vee B   A \text{ OR } B   A + A'B   A' -> B   (A'B')'
        \left( A + B \right)   \big(A+B\big)   \{A+B\}   \left[A+B\right]   \left\{A+B\right\}
        A ? 1 : B   F(A,B) = Σm(1-3)   F(A,B) = Σm(1..3)   （A+B）""",
    ("A B", "0110"): r"""
        A^B   A ^ B   A⊕B   A⨁B   A⊻B   A (+) B   A xor B   A XOR B   Xor(A,B)   A != B   A ≠ B
        A\oplus B   A \neq B   A \veebar B   A'B+B'A   AB'+A'B   A‘B + AB‘   A´B + AB´   !AB + A!B
        ¬AB + A¬B   ~A B + A ~B   (A+B)(AB)'   (A+B)(A'+B')   [A+B][A'+B']   A ̅B+AB ̅
        \bar AB + A\bar B   \bar{A}B + \bar{B}A   𝐴′𝐵+𝐴𝐵′   A ? !B : B   A^\prime B + AB^\prime
        (A & ~B) | (~A & B)   (A and not B) or (B and not A)   A \operatorname{xor} B
        F(A,B)=Σ(1,2)   F(A,B) = Σ m (1, 2)   F(A,B) = ∑m(1,2)   F(A,B) = \sum m(1,2)
        F(A,B) = \Sigma m(1,2)   F(A,B) = \sum_m(1,2)   F(A,B) = \sum_{m}\left(1,\,2\right)
        F(A,B) = Σₘ(1,2)   F(A,B) = Σ_m(1,2)   F(A,B) = Sum(1,2)   F(A,B) = SUM m(2,1)
        F(A,B) = sigma m(1,2)   F(A,B) = Σ(m1, m2)   F(A,B) = ∑▒m(1,2)   F(A,B) = Π(0,3)
        F(A,B) = ∏M(0,3)   F(A,B) = πM(0,3)   F(A,B) = \prod M(0,3)   F(A,B) = \Pi M(0,3)
        F(A,B) = prod M(0,3)   F(A,B) = product(0,3)   𝐹(𝐴,𝐵)=∑𝑚(1,2)   inputs A, B; F = Σm(1,2)
        Σ = A ⊕ B   \begin{align} F &= A \oplus B \\ \end{align}   F(A,B) = \sum \text{m}(1,2)""",
    ("A B", "1001"): r"""
        A⊙B   A xnor B   A ~^ B   A ^~ B   A == B   A === B   A ≡ B   A<->B   A <=> B   A↔B   A⇔B
        A ⟺ B   A iff B   A \odot B   A \iff B   A \leftrightarrow B   A \equiv B   (A⊕B)'
        \overline{A \oplus B}   xnor(A,B)   iff(A,B)   \overline{A}\,\overline{B} + AB
        \bar{A}\bar{B}+AB   Ā·B̄ + AB   A̅ B̅ + AB   A'B' + AB   A′ B′ + A B""",
    ("A B", "1110"): r"""
        A↑B   A⊼B   A NAND B   A ~& B   A \uparrow B   \overline{A\cdot B}   \bar{AB}   ~(AB)
        !(A&&B)   not(A and B)   ¬(A∧B)   (A.B)'   [AB]'   (AB) ̅   Ā+B̄   A'+B'   nand(A,B)
        \neg(A \wedge B)   \overline{(AB)}   A -> B'""",
    ("A B", "1000"): r"""
        A↓B   A⊽B   A nor B   A \downarrow B   NOR(A,B)   (A+B)'   \overline{A+B}   A'B'   ~A~B
        ¬A¬B   ~(A v B)   \overline{A}\overline{B}   not A and not B   Not(Or(A, B))   ~A * ~B
        \text{NOR}(A, B)""",
    ("p q", "1101"): r"""
        p->q   p=>q   p-->q   p ==> q   p→q   p⇒q   p⟶q   p ⟹ q   p⊃q   p –> q   p implies q
        Implies(p, q)   p \to q   p\rightarrow q   p \Rightarrow q   p \implies q   ~p v q   ¬p ∨ q
        p'+q   ~q -> ~p   p ? q : true   q v ~p""",
    ("p q r", "01010111"): r"""
        p & q v r   (p & q) v r   (p • q) ∨ r   pq + r   pq v r   r + qp   p and q or r
        r || p && q   ~(p ∧ q) → r   p.q+r   (p+r)(q+r)   or(and(p, q), r)   t = pq; t + r
        y = t + r; t = pq   t = pq, y = t + r""",
    ("x1 x2", "0100"): r"""
        x1'x2   x₁'x₂   x′₁x₂   x̄₁x₂   x̅₁̅x₂   x̄1x2   x₁̄x₂   \bar{x}_1x_2   \bar{x_1} x_2
        \overline{x}_{1}x_{2}   x2x1'   \overline{x_1}x_2   x_{1}'x_{2}   x'_{1}x_{2}   $x'_1x_2$
        $x_1^\prime x_2$   \bar x_1 x_2   ~x1x2   x ̅_1 x₂   \neg x_1 \wedge x_2   !x1 && x2   𝑥₁′𝑥₂""",
    ("x_1 x_2", "0001"): "x_1x_2   x_1 x_2   x_1 & x_2",
    ("A B Cin", "00010111"): r"""
        AB + BC_{in} + AC_{in}   AB + C_{in}A + C_{in}B   C_{out} = AB + (A \oplus B)C_{\text{in}}
        AB + (A+B)C_(in)   Cₒᵤₜ = AB + ACᵢₙ + BCᵢₙ   AB + CinA + CinB   A.B + A.Cin + B.Cin
        AB + (A + B)C_\mathrm{in}   (A'B' + A'C̄in + B'C̄in)'""",
    ("A B Bin", "01110001"): r"A'B + A'B_{in} + BB_{in}   inputs A, B, Bin; A'B + A'Bin + BBin",
    ("A B C", "01101-0-"): r"""
        F(A,B,C) = Σm(1,2,4) + d(5,7)   F(A,B,C) = Σm(1,2,4) + Σd(5,7)   F(A,B,C) = Σ(1,2,4), d(5,7)
        F(A,B,C) = m(1,2,4) + dc(5,7)   F(A,B,C) = ΠM(0,3,6) · D(5,7)   F(A,B,C) = ΠM(0,3,6) ΠD(5,7)
        F(A,B,C) = ΠM(0,3,6) + d(5,7)   F(A,B,C) = \sum m(1,2,4) + \sum d(5,7)
        F(A,B,C) = Σm(1,2,4) + X(5,7)   F = A ^ B ^ C; dontcare F = AC
        F(A,B,C) = A'B'C + A'BC' + AB'C' + d(5,7)""",
    ("carry_in sel", "0001"): r"carry_in sel   \text{carry\_in} \cdot \text{sel}   carry\_in \land sel",
    ("α β", "0010"): r"α ∧ ¬β   α β'   \alpha \land \neg\beta",
    ("a[0] a[1]", "0001"): "a[0]a[1]   a[1] & a[0]   inputs a[0:1]; and(a[0], a[1])",
    ("u v w", "00000001"): "inputs u, v, w; u v w   u*v*w   F(u,v,w) = uvw   u & v & w",
    ("Q T", "0110"): "Q ^ T   Q ⊕ T   TQ' + T'Q   inputs Q, T; (T ∧ ¬Q) ∨ (¬T ∧ Q)   F(Q,T) = ¬(Q ↔ T)",
    ("p q", "0001"): "F = p ∧ q   F(p,q) = p ∧ q   T = p ∧ q; F = T ∨ ⊥   p ∧ q ∧ ⊤   (p ∧ q) ^ 0",
    ("p T", "0001"): "p ∧ `T`   inputs p, T; p ∧ T",
    ("input output", "0001"): "input & output   input and output",
    ("", "1"): "1   true   0'   1 + 1   1.1 + 0.1   step(3)",
}


# A part of the message or its hint, then the texts that get it.
REFUSALS = {
    "minus is not": "-A   A − B   A – B   A + -B   --A",
    "NOT is written": 'A/B   /A + B   A\\ + ¯A   A¯B   ‾A   A"B   A`B + AB`   A`   A! + B   A* + B   (A)`B`',
    "missing operand": "A + + B   A **B   + A   'A   not   A and   y =   = A   A ? : B   A.B.",
    "missing operator": "a b & c   A NOT B   a & b(c | d)   x'1x2   1A   A 1   0b1   (a | b)(c | d)",
    "unclosed": r"(A + B]   [A + B   \overline{A + B   A /* B   y = (a & b; z = a   (A = B)",
    "closes nothing": "A + B)   A]   A + B}",
    "does not chain": "A ↑ B ↑ C   A ↓ B ↓ C   A ⊙ B ⊙ C   p <-> q <-> r   p → q ⇒ r   a != b != c",
    "is mixed with": "AB ⊙ C   A + B ≡ B + A   a nor b and c   p -> q ↑ r   a == b != c   a ~^ b ^ c",
    "AND or XOR": r"p ^ q ∨ r   p ^ (q → r)   (p ^ q) <-> r   p ^ q V r   p ^ q \lor r   t = p ^ q; t v r"
    "   ¬p ^ q   ¬(A ^ B)",
    "could be true or an input": r"p ∧ T   P ∨ T   ¬T   T -> Q   P v T   p & T   p and T   \neg\text{T}",
    "could be false or an input": r"p ∨ F   P → F   y = P ≡ F   inputs p; p ∧ F   \neg F   p ^ F",
    "like a title": "Adder; S = A ^ B   y = a & b; end",
    "OR or a variable": "a v b | c   a v v   (a + b)v(c + d)",
    "OR or a letter": "~(pvq)   (PvQ) & R   pv~q   (p -> q)vr   AvB -> C",
    "one name or a product": "AX + BY   notA + A   AandB + C   s̄el   MN + K   data + a"
    "   AB + carry_in   A + CIN   ABC & D   A1B1 | C   x + xnor1",
    "is spelled from": "a & b | ab   x1 & x2 | x1x2",
    "unknown operator": "a exor b   A EOR B   a adn b   (a) nad (b) + x nad ~y   p then q   a nad b & c",
    "unknown gate": "buf(a)   maj(a, b, c)   mux(s, a, b)   nadn(a, b)   f(x) + g(x)   h(a, b)   sum(a, b)",
    "not a word of": "A bar + B   inv A   wire t   neg p   a if s else b   Carry In + B",
    "overbar": "ĀB̄   A̅+̅B̅   A̅ ̅B̅   (̅A̅)̅   x̅y̅z",
    "only defines": "F' = AB   F = A + B = B + A   AB + C = D   1 = A   F(A+B) = A   ~y = a   F̄ = A",
    "name first": "A + B = Y   assign {c, s} = a + b   a[i] = b   bool y = a",
    "could be a bit": "a(1) + b(0)   x(1) and x(2)",
    "one bit": "a[1:0] + b   a [1] + b   x[i] + y[i]",
    "times sign": "A x B   (A + B) x C",
    "list of rows": "F = Σ A B   F(A,B) = Σm 1   F(A,B) = ∑ 1",
    "is not 0 or 1": "A + 10   1'bx   A^2   A + 01   4'b1010",
    "$ is not an operator": "A $ B   F = A'$B",
    "binary or in decimal": "F(A,B,C,D) = Σm(0001, 0010)   F(A,B,C,D) = Σm(01,10,11)",
    "unknown symbol": "A² + B   A @ B   A ∴ B   A ☃",
    "LaTeX": r"\frac{A}{B}   A \mathbin{\star} B   A \mathrel{\%} B   $A^B$   \overline{A}~B",
    "complement or XOR": "A^c B + A B^c   (A + B)^c",
    "either neighbour": "A 'B   A! B   A~ (B + C)",
    "NOT or equivalence": "p ~ q",
    "depending on the book": r"A ⊗ B   p ∣ q   p \mid q",
    "no one meaning": "y <= a and b   p <- q",
    "look like one name": "A + А'   x1 + x_1",
    "variable list": r"ΠM(0)   F = Σm(1,2)   \sum m(1)",
    "contradict": "F(A,B) = ΣM(1)   F(A,B) = Πm(1)",
    "not a row number": "F(A,B) = Σm(1 2)   F(A,B) = Σm(1,a)   F(A,B) = Σm(3-1)   F(A,B) = Σ(m1 + m2)",
    "minterms as a list": "F(A,B) = m1 + m2",
    "end of a definition": "F(A,B) = d(1)   F(A,B) = d(1) + Σm(2)   F(A,B) = (Σm(2) + d(1))'",
    "output or the don't-cares": "F(A,B) = Σm(1); d(A,B) = Σm(2)   F(A,B) = Σ(1), d(A,B) = Σ(2)",
    "takes no arguments": "F(A) = A'; G(A) = F(A) + A",
    "would change": "y &= a   y |= a",
}


def cases(table):
    return [
        (text, expected)
        for expected, texts in table.items()
        for text in re.split(r"\s*\n\s*|   ", texts.strip())
    ]
