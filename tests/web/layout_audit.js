// Opens one drawer after another, leaves it to the page to make room, and lists what is wrong.
async () => {
  const SCENE_SHARE_MIN = 0.08;
  const DRAWER_HEIGHT_MIN = 150;
  const TARGET_MIN = 44;

  const shown = (selector) =>
    [...document.querySelectorAll(selector)].filter((part) => part.checkVisibility());
  const box = (part) => part.getBoundingClientRect();
  const name = (part) => `"${part.ariaLabel || part.id || part.textContent.slice(0, 30)}"`;
  const within = (inner, outer) =>
    inner.left > outer.left - 1 &&
    inner.right < outer.right + 1 &&
    inner.top > outer.top - 1 &&
    inner.bottom < outer.bottom + 1;
  const overlap = (one, other) =>
    Math.min(one.right, other.right) - Math.max(one.left, other.left) > 1 &&
    Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top) > 1;

  function* faultsOfCards() {
    const cards = shown("main .card");
    for (const [index, card] of cards.entries()) {
      if (!within(box(card), new DOMRect(0, 0, innerWidth, innerHeight)))
        yield `${name(card)} leaves the window`;
      if (card.scrollWidth > card.clientWidth + 1) yield `${name(card)} overflows sideways`;
      const scrolls = getComputedStyle(card).overflowY !== "visible";
      if (card.scrollHeight > card.clientHeight + 1 && (!scrolls || card.clientHeight < TARGET_MIN))
        yield `${name(card)} is too low for its contents`;
      for (const other of cards.slice(index + 1))
        if (overlap(box(card), box(other))) yield `${name(card)} covers ${name(other)}`;
    }
  }

  function* faultsOfPage(drawer) {
    yield* faultsOfCards();
    for (const target of shown("button, input, select, textarea, summary, a[href], [role=button]"))
      if (Math.round(Math.min(box(target).width, box(target).height)) < TARGET_MIN)
        yield `${name(target)} is a small target`;
    for (const figure of [".figures footer > :first-child", ".figures .counters > :first-child"])
      if (!shown(figure).some((part) => within(box(part), box(part.closest(".card")))))
        yield `${figure} is hidden`;
    const scene = box(document.querySelector("main .top"));
    if (scene.width * scene.height < SCENE_SHARE_MIN * innerWidth * innerHeight)
      yield "the scene is covered";
    if (drawer?.hidden) yield "it did not open";
    if (drawer && drawer.clientHeight < Math.min(drawer.scrollHeight - 1, DRAWER_HEIGHT_MIN))
      yield "it has no room";
  }

  const faults = [];
  const audit = async (drawer) => {
    await null; // the page makes room in a microtask
    const state = `${innerWidth} x ${innerHeight} with ${drawer?.ariaLabel ?? "no drawer"}`;
    for (const fault of faultsOfPage(drawer)) faults.push(`${state}: ${fault}`);
  };
  const closeAll = () => {
    for (const closer of document.querySelectorAll(".drawer:not([hidden]) .closer")) closer.click();
  };

  closeAll();
  await audit(null);
  clumpsim.selection.choose({ type: "item", id: 1 });
  await audit(document.querySelector(".inspector"));
  for (const label of ["Places", "Measure", "Rules", "Console"]) {
    document.querySelector(`.toolbar [aria-label=${label}]`).click();
    await audit(document.querySelector(`.drawer[aria-label=${label}]`));
  }
  closeAll();
  return faults;
};
