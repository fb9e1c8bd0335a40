import { useComputed, useSignal, useSignalEffect } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { troubleOf } from "../model/cluster";
import { nameOf } from "../model/control";
import { count } from "../model/format";
import type { Panel } from "../model/layout";
import { worded } from "../model/wording";
import { useApp } from "./context";
import { focusView } from "./keys";
import { Dialog } from "./parts";

const PANELS: Panel[] = ["Edit", "Review", "Playback", "Outputs", "Stage"];
const CLUSTER_PANELS: Panel[] = [...PANELS, "Cluster"];
const ROLES = { unspecified: "", view: "View only", review: "Review only", control: "" };

function TokenDialog({ onClose }: { onClose: () => void }) {
  const { connection, token } = useApp();
  const refusal = useSignal("");
  const input = useRef<HTMLInputElement>(null);
  const asking = useRef(new AbortController());
  const close = () => {
    asking.current.abort();
    onClose();
  };
  useEffect(() => () => asking.current.abort(), []);
  const submit = async (event: Event) => {
    event.preventDefault();
    refusal.value = "";
    try {
      await token.offer(input.current?.value.trim() ?? "", asking.current.signal);
      connection.restart();
      onClose();
      setTimeout(focusView);
    } catch (error) {
      refusal.value = worded(error);
      input.current?.select();
    }
  };
  let state = `This tab has a ${connection.role.value} token.`;
  if (connection.barred.value) {
    state = token.text.value
      ? "The daemon no longer takes this tab’s token. Enter another."
      : "This daemon needs a token. Ask whoever runs it for one.";
  }
  return (
    <Dialog title="Access to this daemon" onClose={close}>
      <form onSubmit={(event) => void submit(event)}>
        <p>{state} A token is kept in this tab only.</p>
        <label class="field">
          <span class="caption">Token</span>
          <input
            ref={input}
            id="token"
            type="password"
            required
            autofocus
            autocomplete="off"
            aria-invalid={refusal.value !== ""}
          />
        </label>
        {refusal.value && (
          <p class="refusal" role="alert">
            {refusal}
          </p>
        )}
        <div class="actions">
          {token.text.value && (
            <button type="button" class="quiet" onClick={() => token.forget()}>
              Forget token
            </button>
          )}
          <span class="spring" />
          <button type="button" onClick={close}>
            Cancel
          </button>
          <button class="primary">Connect</button>
        </div>
      </form>
    </Dialog>
  );
}

function Status() {
  const { connection, follower, control, editor } = useApp();
  const seen = useRef(false);
  const live = connection.session.value !== undefined;
  seen.current ||= live;
  const state = follower.fresh.value ? follower.state.value : undefined;
  const holder = control.holder.value;
  const controller = holder
    ? control.mine.value
      ? "You have control"
      : `${nameOf(holder)} has control`
    : state?.driver && `${nameOf(state.driver)} is driving`;
  const waiting = connection.waiting.value > 0 && Math.max(editor.unsaved.value, connection.waiting.value);
  const uncertainty = useComputed(() => {
    const ms = follower.link.value?.uncertaintyMs;
    return ms === undefined ? "" : `clock ±${ms.toFixed(ms < 10 ? 1 : 0)} ms`;
  });
  const cluster = connection.cluster.value;
  return (
    <div class="status">
      <span id="trouble" role="alert" class={cluster?.leader ? "mild" : ""}>
        {cluster && troubleOf(cluster)}
      </span>
      <span id="unsaved" role="alert">
        {state?.save_error && `Playback not saved: ${state.save_error}`}
      </span>
      <span id="busy" role="status">
        {waiting
          ? `${count(waiting, "change")} waiting for the daemon`
          : editor.unsaved.value > 0 && "Saving…"}
      </span>
      <span id="controller" role="status" class={control.mine.value ? "mine" : ""}>
        {controller}
      </span>
      <span id="role" role="status">
        {ROLES[connection.role.value]}
      </span>
      <span id="link" role="status">
        {live
          ? "Live"
          : connection.barred.value
            ? "Needs a token"
            : seen.current
              ? "Reconnecting…"
              : "Connecting…"}
      </span>
      <span id="node" title="The node that serves this page">
        {live && cluster && `on ${cluster.node}`}
      </span>
      <span id="clock" title="The most that this page’s clock can be wrong by">
        {uncertainty}
      </span>
    </div>
  );
}

export function Header() {
  const { layout, connection, token } = useApp();
  const signingIn = useSignal(false);
  const panels = useComputed(() => (connection.cluster.value ? CLUSTER_PANELS : PANELS));
  useSignalEffect(() => {
    if (connection.barred.value) signingIn.value = true;
  });
  return (
    <header>
      <span class="brand">camrail</span>
      <button
        class="tab"
        aria-expanded={layout.list.value}
        onClick={() => (layout.list.value = !layout.list.peek())}
      >
        Shots
      </button>
      <Status />
      {(token.text.value || connection.barred.value) && (
        <button id="open-token" class="tab" aria-haspopup="dialog" onClick={() => (signingIn.value = true)}>
          Token
        </button>
      )}
      {panels.value.map((panel) => (
        <button
          key={panel}
          class="tab"
          aria-expanded={layout.panel.value === panel}
          onClick={() => (layout.panel.value = layout.panel.peek() === panel ? undefined : panel)}
        >
          {panel}
        </button>
      ))}
      {signingIn.value && <TokenDialog onClose={() => (signingIn.value = false)} />}
    </header>
  );
}
