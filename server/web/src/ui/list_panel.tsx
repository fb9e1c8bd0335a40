import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { STARTER } from "../model/filing";
import { NAME } from "../model/form_fields";
import { brief, count } from "../model/format";
import { isRail, type Entry } from "../model/library";
import { reportAs } from "../model/notices";
import { linkTo } from "../model/route";
import { useApp } from "./context";
import { Form } from "./field";
import { focusView } from "./keys";
import { Ask, Dialog, FileButton } from "./parts";

const MOST_ROWS = 300;

interface Naming {
  title: string;
  name?: string;
  create: (name: string) => Promise<void>;
}

function Row({ entry, open }: { entry: Entry; open: boolean }) {
  const { layout } = useApp();
  const link = useRef<HTMLAnchorElement>(null);
  useLayoutEffect(() => {
    const [row, list] = [link.current, link.current?.parentElement];
    if (!open || !row || !list) return;
    const top = row.offsetTop - list.scrollTop;
    if (top < 0 || top + row.offsetHeight > list.clientHeight)
      list.scrollTop = row.offsetTop - list.clientHeight / 2;
  }, [open]);
  const chosen = () => {
    layout.chose();
    focusView();
  };
  return (
    <a
      ref={link}
      class={isRail(entry) ? "rail" : "sequence"}
      href={linkTo(entry.name)}
      title={entry.title}
      aria-current={open ? "page" : undefined}
      onClick={chosen}
    >
      <span class="name">{entry.name}</span>
      <span class="facts">
        {isRail(entry) ? `${brief(entry.length_m)} m` : count(entry.shot_count, "shot")} ·{" "}
        {brief(entry.duration_s)} s
      </span>
    </a>
  );
}

function SetSection() {
  const { set, connection } = useApp();
  const [custom, disabled] = [set.custom.value, connection.viewOnly.value];
  return (
    <section>
      <h2>Set</h2>
      <p id="set-state">
        {custom
          ? `${custom.scenery ? "Shared" : "Unreadable"} GLB, ${brief(custom.file.size / 1024)} KiB`
          : "Default set"}
      </p>
      <div class="links">
        <FileButton text="Load GLB…" accept=".glb" disabled={disabled} onFile={(file) => set.put(file)} />
        {custom && (
          <Ask
            text="Remove"
            label="Remove the set"
            question="For everyone?"
            answer="Remove it"
            disabled={disabled}
            onAnswer={() => set.replace()}
          />
        )}
      </div>
    </section>
  );
}

/** The rails and sequences, and the set. */
export function ListPanel() {
  const { library, route, connection, filing, layout, source } = useApp();
  const search = useSignal("");
  const naming = useSignal<Naming | undefined>(undefined);
  const [open, disabled, asked] = [source.entry.value, connection.viewOnly.value, naming.value];
  const words = search.value.toLowerCase().split(/\s+/);
  const found = [...(library.entries.value?.values() ?? [])]
    .filter(({ name, title }) => words.every((word) => `${name} ${title}`.toLowerCase().includes(word)))
    .sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  const firstRail = open && isRail(open) ? open.name : library.rails.value[0];
  const create = async (name: string) => {
    await asked?.create(name);
    naming.value = undefined;
    layout.list.value = false;
    layout.panel.value = "Edit";
  };
  return (
    <>
      <section>
        <input
          type="search"
          aria-label="Search"
          placeholder="Search"
          onInput={(event) => (search.value = event.currentTarget.value)}
        />
        <nav id="sources" class="rows" aria-label="Rails and sequences">
          {found.map(
            (entry, i) =>
              (i < MOST_ROWS || entry === open) && (
                <Row key={entry.name} entry={entry} open={entry.name === route.source.value} />
              ),
          )}
        </nav>
        {found.length > MOST_ROWS && <p>Search to see the other {found.length - MOST_ROWS}.</p>}
        <fieldset class="links" disabled={disabled}>
          <button
            class="quiet"
            onClick={() =>
              (naming.value = { title: "New rail", create: (name) => filing.create(name, STARTER) })
            }
          >
            New rail
          </button>
          <button
            class="quiet"
            disabled={firstRail === undefined}
            onClick={() =>
              (naming.value = {
                title: "New sequence",
                create: (name) => filing.create(name, { shots: [{ rail: firstRail }] }),
              })
            }
          >
            New sequence
          </button>
          <FileButton text="Import…" disabled={disabled} onFile={(file) => (layout.importing.value = file)} />
        </fieldset>
        {open && (
          <fieldset class="links" disabled={disabled}>
            <button
              class="quiet"
              onClick={() =>
                (naming.value = {
                  title: `Duplicate ${open.name}`,
                  name: `${open.name}-copy`,
                  create: (name) => filing.duplicate(open, name),
                })
              }
            >
              Duplicate
            </button>
            <Ask
              key={open.name}
              text="Delete"
              label={`Delete ${open.name}`}
              question={`Delete ${open.name}?`}
              answer="Delete it"
              onAnswer={() => filing.delete(open).catch(reportAs(`“${open.name}” was not deleted`))}
            />
          </fieldset>
        )}
      </section>
      <SetSection />
      {asked && (
        <Dialog title={asked.title} onClose={() => (naming.value = undefined)}>
          <Form
            fields={[NAME]}
            start={{ name: asked.name }}
            action="Create"
            submit={({ name }) => create(String(name).trim())}
          >
            <button type="button" onClick={() => (naming.value = undefined)}>
              Cancel
            </button>
          </Form>
        </Dialog>
      )}
    </>
  );
}
