package tex

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// symbols has each command that stands for a sign or a name.
var symbols = sync.OnceValue(func() map[string]atom {
	all := map[string]atom{}
	for pair := range strings.FieldsSeq(`alpha:α beta:β gamma:γ delta:δ epsilon:ϵ varepsilon:ε zeta:ζ eta:η theta:θ
		vartheta:ϑ iota:ι kappa:κ lambda:λ mu:μ nu:ν xi:ξ pi:π rho:ρ sigma:σ tau:τ upsilon:υ phi:ϕ varphi:φ chi:χ psi:ψ
		omega:ω Gamma:Γ Delta:Δ Theta:Θ Lambda:Λ Xi:Ξ Pi:Π Sigma:Σ Phi:Φ Psi:Ψ Omega:Ω infty:∞ partial:∂ nabla:∇ ell:ℓ hbar:ℏ
		aleph:ℵ emptyset:∅ varnothing:∅ forall:∀ exists:∃ neg:¬ lnot:¬ top:⊤ dagger:† prime:′ angle:∠ dots:… ldots:… cdots:⋯
		times:× cdot:· div:÷ pm:± mp:∓ ast:∗ circ:∘ cup:∪ cap:∩ setminus:∖ wedge:∧ land:∧ vee:∨ lor:∨ oplus:⊕ otimes:⊗ odot:⊙
		le:≤ leq:≤ leqslant:≤ ge:≥ geq:≥ geqslant:≥ lt:< gt:> ne:≠ neq:≠ ll:≪ gg:≫ approx:≈ sim:∼ simeq:≃ cong:≅ equiv:≡
		propto:∝ in:∈ notin:∉ ni:∋ subset:⊂ subseteq:⊆ supset:⊃ supseteq:⊇ perp:⊥ parallel:∥ mid:∣ to:→ rightarrow:→
		leftarrow:← gets:← leftrightarrow:↔ Rightarrow:⇒ implies:⇒ Leftarrow:⇐ Leftrightarrow:⇔ iff:⇔ mapsto:↦
		sum:∑ prod:∏ int:∫ iint:∬ oint:∮ bigcup:⋃ bigcap:⋂ langle:⟨ rangle:⟩ lfloor:⌊ rfloor:⌋ lceil:⌈ rceil:⌉
		vert:| lvert:| rvert:| |:‖ Vert:‖ lVert:‖ rVert:‖ {:{ }:} %:% $:$ #:# &:&`) {
		name, sign, _ := strings.Cut(pair, ":")
		all[name] = atomOf(sign)
	}
	for name := range strings.FieldsSeq(
		"sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh exp log ln lg lim min max sup inf det dim gcd arg Pr") {
		all[name] = atom{text: name, kind: function}
	}
	for _, name := range []string{" ", ",", ";", ":", "quad", "qquad"} {
		all[name] = atom{text: " "}
	}
	all["bmod"] = atom{text: "mod", kind: relation}
	return all
})

var signsOfKind = map[kind]string{
	operator: "+−×·÷±∓∗∘∪∩∖∧∨⊕⊗⊙", relation: "=<>≤≥≠≪≫≈∼≃≅≡∝∈∉∋⊂⊆⊃⊇⊥∥∣→←↔⇒⇐⇔↦", function: "∑∏∫∬∮⋃⋂",
	opening: "([{⟨⌊⌈", closing: ")]}⟩⌋⌉", separator: ",;",
}

func atomOf(sign string) atom {
	sign = cmp.Or(map[string]string{"-": "−", "'": "′", "~": " "}[sign], sign)
	for k, signs := range signsOfKind {
		if strings.Contains(signs, sign) {
			return atom{text: sign, kind: k}
		}
	}
	return atom{text: sign}
}

// Each of the small characters stands for the one at its place in the plain ones.
const (
	raisable     = "0123456789+−=()abcdefghijklmnoprstuvwxyzT′∘*†"
	superscripts = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵀ′°*†"
	lowerable    = "0123456789+−=()aehijklmnoprstuvx"
	subscripts   = "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"
)

// script writes text small, above (^) or below (_). If Unicode lacks one of its characters, the sign is kept instead.
func script(text string, sign byte) (written string, isSmall bool) {
	plain, small := []rune(raisable), []rune(superscripts)
	if sign == '_' {
		plain, small = []rune(lowerable), []rune(subscripts)
	}
	for _, r := range text {
		at := slices.Index(plain, r)
		switch {
		case at >= 0:
			written += string(small[at])
		case utf8.RuneCountInString(text) == 1:
			return string(sign) + text, false
		default:
			return string(sign) + "(" + text + ")", false
		}
	}
	return written, true
}

var accents = map[string]string{
	"hat": "\u0302", "tilde": "\u0303", "bar": "\u0304", "overline": "\u0305", "dot": "\u0307", "ddot": "\u0308",
	"vec": "\u20d7",
}

// alphabet has the first of its capitals, which its small letters follow, and the letters that Unicode has elsewhere.
type alphabet struct {
	first        rune
	gaps, others string
}

var alphabets = map[string]alphabet{
	"mathbf": {first: '𝐀'}, "boldsymbol": {first: '𝑨'}, "mathbb": {'𝔸', "CHNPQRZ", "ℂℍℕℙℚℝℤ"},
	"mathcal": {'𝒜', "BEFHILMRego", "ℬℰℱℋℐℒℳℛℯℊℴ"},
}

// inAlphabet is not ok unless the command names an alphabet, and the text is Latin letters.
func inAlphabet(text, command string) (styled string, ok bool) {
	const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	a, ok := alphabets[command]
	if !ok || strings.ContainsFunc(text, func(r rune) bool { return !isLatin(r) }) {
		return "", false
	}
	return strings.Map(func(r rune) rune {
		if at := strings.IndexRune(a.gaps, r); at >= 0 {
			return []rune(a.others)[at]
		}
		return a.first + rune(strings.IndexRune(letters, r))
	}, text), true
}
