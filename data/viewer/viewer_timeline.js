// A move's bar on the page's timeline, and its timing in words.

/** @param {string} className @param {string} text */
const spanOf = (className, text = "") => Object.assign(document.createElement("span"), { className, textContent: text });

/** The clip's phases, the pauses between its blows and its contract's marks, placed on the clock's whole length.
 * @param {PreviewClock} clock @param {number} track */
function timelineBar(clock, track) {
  const clip = clock.clips[track], bar = spanOf("bar");
  const share = (/** @type {number} */ frames) => `${(100 * frames) / clip.phases.length}%`;
  bar.style.marginLeft = `${(100 * clock.delays[track]) / clock.count}%`;
  bar.style.width = `${(100 * clock.lengths[track]) / clock.count}%`;
  for (const [phase, frames, ticks] of clip.spans) {
    const stretch = spanOf(`stretch phase${phase}`);
    if (phaseNames[phase]) stretch.append(spanOf("words", `${phaseNames[phase]} ${ticks}`));
    stretch.style.flexGrow = String(frames);
    bar.append(stretch);
  }
  clip.phases.forEach((phase, start) => {
    if (phase !== betweenPhase || clip.phases[start - 1] === betweenPhase) return;
    let end = start;
    while (clip.phases[end] === betweenPhase) end++;
    Object.assign(bar.appendChild(spanOf("pause")).style, { left: share(start), width: share(end - start) });
  });
  for (const [frame, label] of clip.marks) bar.appendChild(spanOf("mark", ["contact", "recovery"].includes(label) ? "" : label)).style.left = share(frame);
  return bar;
}

/** Hides the words that would be cut off or run into others; the line under the timeline has them all.
 * @param {HTMLElement} timeline */
function hideCrowdedWords(timeline) {
  for (const words of timeline.querySelectorAll(".words")) {
    const room = words.parentElement?.getBoundingClientRect().width ?? 0;
    words.classList.toggle("crowded", words.getBoundingClientRect().width + 4 > room);
  }
  for (const mark of timeline.querySelectorAll(".mark")) {
    const { left, right } = mark.getBoundingClientRect();
    const overlaps = [...(mark.parentElement?.querySelectorAll(".words:not(.crowded)") ?? [])]
      .map((words) => words.getBoundingClientRect()).some((box) => box.left < right && left < box.right);
    mark.classList.toggle("crowded", overlaps || right > timeline.getBoundingClientRect().right);
  }
}

/** @param {Clip} clip */
function timingInWords(clip) {
  return [clip.frameData && `Ticks: ${clip.frameData}`, clip.contract && `Contract: ${clip.contract}`, clip.reaction && `Reaction: ${clip.reaction}`]
    .filter(Boolean).join(" · ");
}
