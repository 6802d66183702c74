import { createInterface } from "./ui/interface";
import { Viewer } from "./viewer";

function start(): void {
  if (!document.createElement("canvas").getContext("webgl2")) {
    document.body.textContent = "The viewer needs WebGL 2. In a terminal, try: clumpsim watch";
    return;
  }
  const viewer = new Viewer();
  document.body.append(viewer.stage.canvas, viewer.labels.element, ...createInterface(viewer));
  viewer.start();
  // For the browser's developer console, the tests and the benchmark.
  Object.assign(window, { clumpsim: viewer });
}

start();
