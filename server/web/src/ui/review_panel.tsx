import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import type { Note, Revision } from "../api/types";
import type { Doc } from "../model/document";
import { LABEL, NOTE } from "../model/form_fields";
import { notesAsCsv } from "../model/notes";
import { reportAs, reportRead, tell } from "../model/notices";
import { useApp } from "./context";
import { Form, LiveField, type Texts } from "./field";
import { ExportForm, VideoForm } from "./handing_on";
import { Ask, download, Section } from "./parts";
import { YourName } from "./playback_panel";

const when = (unixMs: string) =>
  new Date(Number(unixMs)).toLocaleString(undefined, { dateStyle: "short", timeStyle: "short" });

function NoteRow({ note, doc }: { note: Note; doc: Doc }) {
  const { route, transport, notes, connection } = useApp();
  const go = () => {
    if (note.revision !== doc.revision) route.show({ t: note.time_s, revision: note.revision });
    transport.leave(note.time_s);
  };
  return (
    <li>
      <div class="links">
        <button class="quiet" onClick={go}>
          {note.timecode || `${note.time_s} s`}
        </button>
        <span class="facts spring" title={when(note.written_unix_ms)}>
          {[note.author, `revision ${note.revision}`].filter(Boolean).join(" · ")}
        </span>
        {!connection.viewOnly.value && (
          <Ask
            text="Remove"
            label={`Remove the note at ${note.timecode}`}
            question="For everyone?"
            answer="Remove it"
            onAnswer={() => notes.remove(note)}
          />
        )}
      </div>
      <p class="text">{note.text}</p>
    </li>
  );
}

function Notes({ doc }: { doc: Doc }) {
  const { notes, frame, control, transport, route, connection } = useApp();
  /** A note is for the frame at which its writer began, even if the shot plays on. */
  const begun = useSignal<Partial<Note> | undefined>(undefined);
  const here = () => ({
    revision: doc.revision,
    time_s: Math.max(frame.peek()?.time_s ?? 0, 0),
    timecode: frame.peek()?.timecode,
  });
  const onEdit = ({ text }: Texts) => (begun.value = text ? (begun.peek() ?? here()) : undefined);
  const add = async (text: string) => {
    await notes.add(doc.name, { ...(begun.peek() ?? here()), text, author: control.name.peek() });
    begun.value = undefined;
  };
  const share = async () => {
    const moment = { t: transport.timeS.peek(), revision: doc.revision };
    const link = new URL(route.link(moment), connection.origin.peek()).href;
    try {
      await navigator.clipboard.writeText(link);
      tell({ title: "The link is copied", reason: link, calm: true });
    } catch {
      // Only a page from localhost or over TLS has the clipboard.
      tell({ title: "Copy this link", reason: link, calm: true, actions: { Close: undefined } });
    }
  };
  const list = notes.list.value;
  return (
    <section>
      <h2>Notes</h2>
      {notes.mayWrite.value ? (
        <Form
          fields={[NOTE]}
          action={begun.value?.timecode ? `Add note at ${begun.value.timecode}` : "Add note"}
          resets
          onEdit={onEdit}
          submit={({ text }) => add(String(text))}
        />
      ) : (
        <p>Writing notes needs a review token.</p>
      )}
      <ul id="notes" class="cards">
        {list.map((note) => (
          <NoteRow key={note.id} note={note} doc={doc} />
        ))}
      </ul>
      <div class="links">
        <button class="quiet" onClick={() => void share()}>
          Copy a link to this frame
        </button>
        {list.length > 0 && (
          <button
            class="quiet"
            onClick={() =>
              download(`${doc.name}-notes.csv`, new Blob([notesAsCsv(list)], { type: "text/csv" }))
            }
          >
            Notes as CSV
          </button>
        )}
      </div>
      {notes.mayWrite.value && <YourName />}
    </section>
  );
}

function Revisions({ doc }: { doc: Doc }) {
  const { filing, source, route, connection } = useApp();
  const kept = useSignal<Revision[]>([]);
  const asked = useRef(0);
  const latest = source.entry.value?.revision ?? doc.revision;
  const load = async () => {
    const turn = ++asked.current;
    const revisions = await filing.revisions(doc.name).catch(reportRead("The revisions could not be listed"));
    if (revisions && turn === asked.current) kept.value = revisions;
  };
  useEffect(() => void load(), [doc.name, latest]);
  const restore = () =>
    filing
      .restore(doc.name, doc.revision, latest)
      .then(() => route.show({}), reportAs(`Revision ${doc.revision} was not restored`));
  return (
    <>
      <nav id="revisions" class="rows" aria-label="Revisions">
        {kept.value.map(({ revision, label, stored_unix_ms }) => (
          <button
            key={revision}
            aria-pressed={revision === doc.revision}
            onClick={() => route.show({ revision: revision === latest ? "latest" : revision })}
          >
            <span class="name">
              {revision}
              {label && ` · ${label}`}
            </span>
            <span class="facts">{when(stored_unix_ms)}</span>
          </button>
        ))}
      </nav>
      <fieldset disabled={connection.viewOnly.value}>
        <div class="fields">
          <LiveField
            key={`${doc.name} ${doc.revision}`}
            field={{ ...LABEL, label: `Label of revision ${doc.revision}` }}
            value={kept.value.find(({ revision }) => revision === doc.revision)?.label}
            store={(label) => filing.label(doc.name, doc.revision, String(label ?? "")).then(load)}
          />
        </div>
        {doc.revision !== latest && (
          <div class="actions">
            <button onClick={() => void restore()}>Restore revision {doc.revision}</button>
          </div>
        )}
      </fieldset>
    </>
  );
}

export function ReviewPanel() {
  const { source, route } = useApp();
  // While another revision of it loads, the panel stays as it is.
  const last = useRef<Doc | undefined>(undefined);
  const doc = (last.current =
    source.doc.value ?? (last.current?.name === route.source.value ? last.current : undefined));
  if (!doc)
    return (
      <section>
        <p>Nothing is open.</p>
      </section>
    );
  return (
    <>
      <Notes key={doc.name} doc={doc} />
      <Section title="Revisions">
        <Revisions doc={doc} />
      </Section>
      <Section title="Video">
        <VideoForm doc={doc} />
      </Section>
      <Section title="Export">
        <ExportForm doc={doc} />
      </Section>
    </>
  );
}
