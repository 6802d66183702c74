/** Decides whether a key press is for the focused control or for the scene. */

export type Step = [right: number, ahead: number];

/** By physical key codes, which suit any layout. */
export const STEPS: Record<string, Step> = {
  KeyW: [0, 1],
  KeyA: [-1, 0],
  KeyS: [0, -1],
  KeyD: [1, 0],
  ArrowUp: [0, 1],
  ArrowLeft: [-1, 0],
  ArrowDown: [0, -1],
  ArrowRight: [1, 0],
};

const CONTROLS = "button, input, select, summary, a[href], [tabindex]";
const TEXT_FIELDS = "textarea, input:not([type=range], [type=checkbox], [type=radio])";
const PRESSING_KEY = /^( |Enter)$/;
const MOVING_KEY = /^(Arrow.*|Page.*|Home|End)$/;

/** Whether a key press belongs to a control, a dialog or the browser, and so is no shortcut. */
export function isTaken(event: KeyboardEvent): boolean {
  const { target, key } = event;
  if (isForBrowser(event)) return true;
  if (!(target instanceof Element) || target.matches("body, canvas")) return false;
  if (takesEveryKey(target)) return true;
  if (target.matches("select")) return key !== "Escape"; // letters choose among its options
  return PRESSING_KEY.test(key) || (MOVING_KEY.test(key) && !target.matches(".toolbar button"));
}

/** Shift and an arrow turn the camera, also during a walk. */
export function isOrbiting({ shiftKey, code }: KeyboardEvent): boolean {
  return shiftKey && code.startsWith("Arrow");
}

/** Gives the keyboard to the scene. Tab goes on from the control that had it. */
export function leaveControl(): void {
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}

/**
 * A click leaves the focus on its control, where Space or an arrow would change it again. So the
 * next key goes to the scene instead. A control that was reached with Tab keeps its keys.
 */
export function freeKeysAfterClicks(): void {
  let clicked: Element | null = null;
  const capture = { capture: true };
  addEventListener(
    "pointerdown",
    ({ target }) => {
      if (!(target instanceof Element)) return;
      clicked = target.closest(CONTROLS) ?? target.closest("label")?.control ?? null;
    },
    capture,
  );
  // A panel may pass the focus on, at the click or when it removes the clicked control.
  addEventListener("click", ({ detail }) => {
    if (detail && document.activeElement?.matches(CONTROLS)) clicked = document.activeElement;
  });
  addEventListener("focusin", () => {
    if (clicked && !clicked.isConnected) clicked = document.activeElement;
  });
  addEventListener(
    "keydown",
    (event) => {
      if (isForBrowser(event) || event.key === "Shift") return;
      const forScene = clicked === event.target && clicked && !takesEveryKey(clicked);
      clicked = null;
      if (forScene && event.key !== "Tab") sendToScene(event);
    },
    capture,
  );
}

function sendToScene(event: KeyboardEvent): void {
  event.preventDefault();
  event.stopImmediatePropagation();
  leaveControl();
  document.body.dispatchEvent(new KeyboardEvent("keydown", event));
}

function takesEveryKey(target: Element): boolean {
  return target.matches(`${TEXT_FIELDS}, dialog, dialog *`);
}

function isForBrowser({ ctrlKey, metaKey, altKey, key }: KeyboardEvent): boolean {
  return ctrlKey || metaKey || altKey || /^F\d+$/.test(key);
}
