import { useComputed } from "@preact/signals";
import { useApp } from "./context";

/** What is being shown, and the choice of views. */
export function Slate() {
  const { source, route, library, follower, frame, drag, flight, layout, solo } = useApp();
  const title = useComputed(() => {
    const entry = source.entry.value;
    if (entry && source.dropped.value)
      return `There is no revision ${source.revision.value ?? ""} of “${entry.name}” here`;
    if (entry) return (source.track.value?.info ?? entry).title || entry.name;
    if (!library.entries.value) return "";
    const name = follower.missing.value ? route.playback.value : (route.source.value ?? route.playback.value);
    return name === undefined ? "No rails yet: create one with “New rail”" : `There is no “${name}” here`;
  });
  const subtitle = useComputed(() => {
    const [entry, doc, shot] = [source.entry.value, source.doc.value, frame.value?.shot];
    if (!entry || !doc) return "";
    const facts = [
      entry.name,
      `revision ${doc.revision}${source.revision.value ? ` of ${entry.revision}` : ""}`,
      source.revision.value && !route.revision.value && "pinned",
      shot && `shot ${shot.index + 1}, ${shot.rail}`,
      !solo.on.value && follower.state.value?.nudge && "nudged",
      drag.held.value && drag.track.value && "previewing a move",
      flight.on.value && "flying",
    ];
    return facts.filter(Boolean).join(" · ");
  });
  const take = useComputed(() => {
    const state = follower.state.value;
    return follower.fresh.value && state?.recording ? state.take : undefined;
  }).value;
  return (
    <div class="slate">
      <div class="spring">
        <h1 id="title">{title}</h1>
        <p id="subtitle">{subtitle}</p>
      </div>
      {take && (
        <span id="take" class="recording">
          Take {take}
        </span>
      )}
      {source.revision.value && (
        <button class="quiet" onClick={() => route.show({ revision: "latest" })}>
          Show latest
        </button>
      )}
      <div class="group" role="group" aria-label="Views">
        {(["Lens", "Both", "Orbit"] as const).map((views) => (
          <button
            key={views}
            aria-pressed={layout.views.value === views}
            onClick={() => (layout.views.value = views)}
          >
            {views}
          </button>
        ))}
      </div>
    </div>
  );
}
