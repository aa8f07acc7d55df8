// <draw-pad> is a canvas to write on. It sends "ink" as a stroke grows, and "stroke" when one ends.

const PEN_PX = 12;

class DrawPad extends HTMLElement {
  strokes = [];

  connectedCallback() {
    const canvas = (this.canvas = this.querySelector("canvas"));
    const add = ({ clientX, clientY }) => {
      const { left, top, width } = canvas.getBoundingClientRect();
      this.strokes.at(-1).push([clientX - left, clientY - top].map((px) => (px * canvas.width) / width));
      this.#changed("ink");
    };
    canvas.onpointerdown = (event) => {
      if (!event.isPrimary || event.button) return;
      canvas.setPointerCapture(event.pointerId);
      this.strokes.push([]);
      add(event);
    };
    canvas.onpointermove = (event) => event.isPrimary && canvas.hasPointerCapture(event.pointerId) && add(event);
    canvas.onlostpointercapture = () => this.#changed("stroke");
  }

  undo() {
    this.strokes.pop();
    this.#changed("stroke");
  }

  clear() {
    this.strokes = [];
    this.#changed("stroke");
  }

  /** The drawing as a PNG. `toBlob` would wait until the browser is idle, which a moving pen delays. */
  picture() {
    const base64 = this.canvas.toDataURL().split(",")[1];
    return new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt())], "drawing.png");
  }

  #changed(type) {
    const pen = this.canvas.getContext("2d", { willReadFrequently: true });
    Object.assign(pen, { fillStyle: "#fff", lineWidth: PEN_PX, lineCap: "round", lineJoin: "round" });
    pen.fillRect(0, 0, this.canvas.width, this.canvas.height);
    pen.beginPath();
    for (const stroke of this.strokes) {
      pen.moveTo(...stroke[0]);
      for (const point of stroke) pen.lineTo(...point);
    }
    pen.stroke();
    this.dispatchEvent(new Event(type));
  }
}

customElements.define("draw-pad", DrawPad);
