// Exact fractions. In floating point, 0.1 + 0.2 - 0.3 is more than 0, and a neuron would wrongly fire.

class Exact {
  constructor(top, bottom = 1n) {
    let [common, rest] = [top < 0n ? -top : top, bottom];
    while (rest) [common, rest] = [rest, common % rest];
    this.top = top / common;
    this.bottom = bottom / common;
  }

  // Reads "-2", "0.75" or "1/3". Anything else gives null.
  static parse(text) {
    const match = /^([+-]?)(?:(\d+)\/(0*[1-9]\d*)|(?=\.?\d)(\d*)\.?(\d*))$/.exec(text.trim().replace(/^[−–]/, "-"));
    if (!match) return null;
    const [, sign, top, bottom, whole, places] = match;
    if (top) return new Exact(BigInt(sign + top), BigInt(bottom));
    return new Exact(BigInt(sign + whole + places), 10n ** BigInt(places.length));
  }

  plus(other) {
    return new Exact(this.top * other.bottom + other.top * this.bottom, this.bottom * other.bottom);
  }

  minus(other) {
    return this.plus(new Exact(-other.top, other.bottom));
  }

  equals(other) {
    return this.top === other.top && this.bottom === other.bottom;
  }

  // The exact decimal where there is one, else a fraction.
  toString() {
    const sign = this.top < 0n ? "−" : "";
    const size = sign ? -this.top : this.top;
    const places = this.bottom.toString(2).length;
    const scaled = size * 10n ** BigInt(places);
    if (scaled % this.bottom) return `${sign}${size}/${this.bottom}`;
    const digits = String(scaled / this.bottom).padStart(places + 1, "0");
    return sign + `${digits.slice(0, -places)}.${digits.slice(-places)}`.replace(/\.?0*$/, "");
  }

  // Short enough for the figure. The arithmetic under it has every digit.
  brief() {
    const text = String(this);
    if (text.length <= 7) return text;
    return (Number(this.top) / Number(this.bottom)).toPrecision(3).replaceAll("-", "−").replace("+", "");
  }
}
