// A layer's planes, a strip for each stack, and the cell that the pointer or the arrow keys are on.

const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const clamp = (value, count) => Math.min(Math.max(Math.floor(value), 0), count - 1);
/** From black through blue to white. */
const shade = (level) => [level ** 2 / 255, level, 2 * level + 24, 255];
const PALETTE = new Uint32Array(Uint8ClampedArray.from({ length: 1024 }, (_, at) => shade(at >> 2)[at % 4]).buffer);

export class Layer {
  #levels;
  /** Where the cursor is: `x` runs along a strip, and `y` down through all the strips. */
  #at = null;
  #cursor = Object.assign(document.createElement("span"), { className: "cursor" });

  /** `onField` gets the cell's receptive field as { cx, cy, r } in retina cells, or null. */
  constructor(element, planes, onField) {
    const { name, side, spacing, radius } = element.dataset;
    Object.assign(this, { name, planes, onField, side: +side, spacing: +spacing, radius: +radius });
    this.width = planes * this.side;
    this.strips = [...element.querySelectorAll("canvas")];
    this.strips.forEach((strip, stack) => {
      Object.assign(strip, { width: this.width, height: this.side });
      strip.onpointermove = strip.onpointerdown = ({ offsetX, offsetY }) => {
        const cells = this.width / strip.clientWidth;
        this.#move(offsetX * cells, stack * this.side + clamp(offsetY * cells, this.side));
      };
    });
    element.onpointerleave = ({ pointerType }) => pointerType === "mouse" && this.#leave();
    element.onblur = () => this.#leave();
    element.onkeydown = (event) => {
      if (!(event.key in STEPS)) return;
      event.preventDefault();
      const [right, down] = STEPS[event.key].map((step) => step * (event.shiftKey ? this.side : 1));
      if (this.#at) this.#move(this.#at.x + right, this.#at.y + down);
      else this.#move(this.side / 2, this.side / 2);
    };
  }

  /** Draw base64 bytes in the order stack, plane, row, column. */
  show(base64) {
    this.#levels = atob(base64);
    this.strips.forEach((strip, stack) => {
      const picture = new ImageData(this.width, this.side);
      const pixels = new Uint32Array(picture.data.buffer);
      for (let at = 0; at < pixels.length; at++) {
        pixels[at] = PALETTE[this.#level(stack, at % this.width, Math.floor(at / this.width))];
      }
      strip.getContext("2d").putImageData(picture, 0, 0);
    });
    if (this.#at) this.#move(this.#at.x, this.#at.y);
  }

  #level(stack, x, row) {
    const plane = stack * this.planes + Math.floor(x / this.side);
    return this.#levels?.charCodeAt((plane * this.side + row) * this.side + (x % this.side)) ?? 0;
  }

  #move(toX, toY) {
    const { side, width } = this;
    const { x, y } = (this.#at = { x: clamp(toX, width), y: clamp(toY, side * this.strips.length) });
    const [stack, plane, row] = [Math.floor(y / side), Math.floor(x / side), y % side];
    const box = { left: x / width, top: row / side, width: 1 / width, height: 1 / side };
    for (const [edge, share] of Object.entries(box)) this.#cursor.style[edge] = `${100 * share}%`;
    this.strips[stack].after(this.#cursor);
    const angle = this.planes > 1 ? ` at ${Math.round((360 * plane) / this.planes)}°` : "";
    const strength = Math.round(this.#level(stack, x, row) / 2.55);
    this.#say(`Stack ${stack + 1}${angle}: ${strength}% of the strongest cell`);
    const [cx, cy] = [x % side, row].map((index) => (index - (side - 1) / 2) * this.spacing);
    this.onField({ cx, cy, r: this.radius });
  }

  #leave() {
    this.#at = null;
    this.#cursor.remove();
    this.#say("");
    this.onField(null);
  }

  #say(text) {
    document.getElementById(`cell-${this.name}`).textContent = text;
  }
}
