import type { ClusterNode } from "../api/types";
import { count, fixed } from "../model/format";
import { useApp } from "./context";

const STATES = { unspecified: "Unknown", up: "Up", down: "Down", cut_off: "Cut off" };

function roleOf({ leader, viewers_only }: ClusterNode): string {
  if (leader) return "Leader";
  return viewers_only ? "For viewers only" : "Standby";
}

function Figures({ node }: { node: ClusterNode }) {
  const behind = Number(node.lag_commits);
  return (
    <dl>
      <div>
        <dt>Lag</dt>
        <dd
          class={behind > 0 ? "lag some" : "lag"}
          title={behind > 0 ? `${count(behind, "commit")} behind` : undefined}
        >
          {behind > 0 ? `${behind} · ${fixed(node.lag_s, 1)} s` : "None"}
        </dd>
      </div>
      <div>
        <dt>Clock error</dt>
        <dd>{fixed(Number(node.clock_error_ns) / 1e6, 2)} ms</dd>
      </div>
      <div>
        <dt>Clients</dt>
        <dd>{node.clients}</dd>
      </div>
    </dl>
  );
}

function NodeCard({ node, own }: { node: ClusterNode; own: boolean }) {
  const sent = useApp().outputs.list.value?.filter(({ sender }) => sender === node.name) ?? [];
  // Of one that is down, the rest is only what it last said.
  const heard = node.state !== "down";
  const facts = [heard && roleOf(node), own && "serves this page", heard && !node.has_quorum && "no quorum"];
  return (
    <li data-node={node.name}>
      <div class="links">
        <h3 class="spring">{node.name}</h3>
        <span class={node.state === "up" ? "light on" : "light"}>{STATES[node.state]}</span>
      </div>
      <div class="role">{facts.filter(Boolean).join(" · ")}</div>
      {heard && sent.length > 0 && (
        <div class="sends">Sends {sent.map(({ output }) => output.name).join(", ")}</div>
      )}
      <p class="facts">{[node.http, node.version].filter(Boolean).join(" · ")}</p>
      {heard && <Figures node={node} />}
      {node.fault && <p class="warning">{node.fault}</p>}
    </li>
  );
}

/** The nodes, as the one that serves the page sees them. */
export function ClusterPanel() {
  const { connection } = useApp();
  const cluster = connection.cluster.value;
  if (!cluster) return null;
  let state = cluster.leader ? "" : "There is no quorum, so nothing can be changed. What is playing goes on.";
  if (!connection.session.value) state = "No connection: this list may be out of date.";
  return (
    <section>
      <h2>
        Cluster <small>{cluster.show}</small>
      </h2>
      <p id="cluster-state">{state}</p>
      <ul id="node-list" class="cards">
        {cluster.nodes.map((node) => (
          <NodeCard key={node.name} node={node} own={node.name === cluster.node} />
        ))}
      </ul>
    </section>
  );
}
