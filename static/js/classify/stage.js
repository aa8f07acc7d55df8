// <photo-stage> shows a photo with boxes on it, and lets a part of it be framed for cropping.
// A box is [left, top, width, height], in shares of the photo.

const LEAST_SHARE = 0.02;
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [1, -1], ArrowDown: [1, 1] };

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

function place(element, box) {
  const [left, top, width, height] = box.map((share) => `${100 * share}%`);
  Object.assign(element.style, { left, top, width, height });
}

class PhotoStage extends HTMLElement {
  connectedCallback() {
    this.image = this.querySelector("img");
    this.frame = this.querySelector("[data-crop]");
    this.image.onload = () => {
      const { naturalWidth: width, naturalHeight: height } = this.image;
      this.style.setProperty("--aspect", width / height);
      this.toggleAttribute("data-small", Math.max(width, height) < 130);
    };
    this.addEventListener("pointerdown", (event) => this.framed && this.#drag(event));
    this.frame.addEventListener("keydown", (event) => event.key in ARROWS && this.#nudge(event));
  }

  /** `tiles` are elements that stand for the same characters: a click on a box clicks its tile. */
  showBoxes(characters, tiles) {
    const boxes = characters.map(({ box }, index) => {
      const tile = tiles[index];
      const element = Object.assign(document.createElement("div"), {
        className: `box ${tile.className}`,
        ariaCurrent: tile.ariaCurrent,
        onclick: () => tile.click(),
      });
      element.dataset.label = tile.textContent;
      element.classList.toggle("at-top", box[1] < 0.04);
      element.classList.toggle("tiny", Math.max(box[2], box[3]) < 0.025);
      place(element, box);
      return element;
    });
    this.querySelector("[data-boxes]").replaceChildren(...boxes);
  }

  /** Show a frame around this box, which the user can then change; `null` takes it away. */
  setFramed(box) {
    this.framed = box;
    this.frame.hidden = !box;
    this.toggleAttribute("data-cropping", Boolean(box));
    if (box) place(this.frame, box);
  }

  #drag(start) {
    const { left, top, width, height } = this.getBoundingClientRect();
    const at = ({ clientX, clientY }) => [(clientX - left) / width, (clientY - top) / height].map((share) => clamp(share, 0, 1));
    this.setPointerCapture(start.pointerId);
    this.onlostpointercapture = () => (this.onpointermove = null);
    this.onpointermove = (event) => {
      const [[x0, y0], [x1, y1]] = [at(start), at(event)];
      const size = [Math.abs(x1 - x0), Math.abs(y1 - y0)];
      if (Math.min(...size) >= LEAST_SHARE) this.setFramed([Math.min(x0, x1), Math.min(y0, y1), ...size]);
    };
  }

  #nudge(event) {
    event.preventDefault();
    const [axis, sign] = ARROWS[event.key];
    const box = [...this.framed];
    const step = sign * LEAST_SHARE;
    if (event.shiftKey) box[axis + 2] = clamp(box[axis + 2] + step, LEAST_SHARE, 1 - box[axis]);
    else box[axis] = clamp(box[axis] + step, 0, 1 - box[axis + 2]);
    this.setFramed(box);
  }
}

customElements.define("photo-stage", PhotoStage);
