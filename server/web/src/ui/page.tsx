import { useSignalEffect } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Panel } from "../model/layout";
import { dismiss, notices, type Notice } from "../model/notices";
import { ClusterPanel } from "./cluster_panel";
import { useApp } from "./context";
import { EditPanel } from "./edit_panel";
import { Header } from "./header";
import { Importing } from "./importing";
import { focusView } from "./keys";
import { Lens } from "./lens";
import { ListPanel } from "./list_panel";
import { Orbit } from "./orbit";
import { OutputPanel } from "./output_panel";
import { PlaybackPanel } from "./playback_panel";
import { ReviewPanel } from "./review_panel";
import { Slate } from "./slate";
import { StagePanel } from "./stage_panel";
import { Timeline } from "./timeline";
import { TransportBar } from "./transport_bar";

const PANELS = {
  Edit: EditPanel,
  Review: ReviewPanel,
  Playback: PlaybackPanel,
  Outputs: OutputPanel,
  Stage: StagePanel,
  Cluster: ClusterPanel,
};

function NoticeCard({ notice }: { notice: Notice }) {
  const choose = (action?: () => unknown) => {
    dismiss(notice);
    action?.();
  };
  return (
    <div class={notice.calm ? "notice calm" : "notice"} role="alert">
      <div class="spring">
        <strong>{notice.title}</strong>
        <p>{notice.reason}</p>
      </div>
      {Object.entries(notice.actions ?? { Close: undefined }).map(([text, action]) => (
        <button key={text} onClick={() => choose(action)}>
          {text}
        </button>
      ))}
    </div>
  );
}

function Notices() {
  return (
    <div id="notices">
      {notices.value.map((notice) => (
        <NoticeCard key={notice} notice={notice} />
      ))}
    </div>
  );
}

/** It takes the focus, so that the keyboard goes on from there and a stray key does nothing. */
function Side({ panel }: { panel: Panel | "Shots" }) {
  const aside = useRef<HTMLElement>(null);
  useLayoutEffect(() => aside.current?.focus({ preventScroll: true }), []);
  const Contents = panel === "Shots" ? ListPanel : PANELS[panel];
  return (
    <aside ref={aside} id={panel === "Shots" ? "list" : "panel"} aria-label={panel} tabIndex={-1}>
      <Contents />
    </aside>
  );
}

export function Page() {
  const { layout, connection, source, library } = useApp();
  useLayoutEffect(focusView, []);
  useSignalEffect(() => {
    document.title = source.entry.value ? `${source.entry.value.name} · camrail` : "camrail";
    document.body.classList.toggle("offline", !connection.session.value);
  });
  useSignalEffect(() => {
    if (library.entries.value?.size === 0) layout.list.value = true;
  });
  const panel = layout.panel.value;
  return (
    <>
      <Header />
      {layout.list.value && <Side panel="Shots" />}
      <main id="views" data-views={layout.views.value}>
        <Slate />
        <Lens />
        <Orbit />
      </main>
      <TransportBar />
      <Timeline />
      {panel && <Side key={panel} panel={panel} />}
      <Notices />
      <Importing />
    </>
  );
}
