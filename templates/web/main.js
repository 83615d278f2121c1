import { byId } from "./dom.js";
import { setUpDownloads } from "./downloads.js";
import { draft, editText, isUnsaved, onChange, wasRestored } from "./draft.js";
import { setUpFields } from "./fields.js";
import { ask } from "./server.js";
import { follow, openSource, setUpSources } from "./sources.js";
import { update } from "./update.js";
import { setUpViews } from "./views.js";

const sources = await ask("sources");
const { given } = sources;

setUpViews();
setUpFields(sources.upload_bytes);
setUpSources(sources);
setUpDownloads();
byId("yaml").addEventListener("input", ({ target }) => editText(target.value));
onChange(update);

// This tab may be left over from a server that was given another spec.
const isKnown = !draft.source || [given, ...sources.examples].some((s) => s?.source === draft.source);
if (given && !(wasRestored && (isKnown || isUnsaved()))) await openSource(given.source);
else update("opened");
if (given) follow(given);
