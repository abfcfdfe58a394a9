// The forms work without this. It adds the keys and the slider, fits a question to the screen, and
// sends a form without leaving the page, so that the question is still there if the server stops.

const find = (selector) => document.querySelector(selector);
const isReading = () => find("#introduction")?.open;
// Longer than the server waits for a study that another program is writing to.
const PATIENCE_MS = 40_000;
const UNCONFIRMED =
  "The server did not confirm that, so it may or may not be saved. Your earlier answers are safe, " +
  "and nothing counts twice.";
// From the roomiest to the tightest. The style sheet says what they mean.
const LAYOUTS = [
  ...[1, 0.8, 0.6].map((room) => ["", room]),
  ...[1, 0.8, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1, 0].map((room) => ["tight", room]),
];

join();
present();
addEventListener("hashchange", join);
addEventListener("resize", fit);

// A link's secret follows its #. It leaves the address bar before it is sent, in a form.
function join() {
  const secret = location.hash;
  if (!secret || !find("#join")) return;
  history.replaceState(null, "", location.pathname);
  find("#link").value = secret;
  find("#join").submit();
}

function present() {
  fit();
  scrollTo(0, 0);
  // On a touch screen, a focused field would bring up a keyboard that covers the people.
  const question = matchMedia("(pointer: coarse)").matches ? "h1" : "[data-focus]";
  // The autofocus attribute would scroll a long question out of sight.
  find(isReading() ? "#introduction summary" : question).focus({ preventScroll: true });
}

function fit() {
  for (const [name, room] of LAYOUTS) {
    document.body.className = name;
    document.body.style.setProperty("--room", room);
    if (isReading() || document.body.offsetHeight <= innerHeight) return;
  }
}

document.addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  if (!submitter?.dataset.done) return;
  event.preventDefault();
  const main = find("main");
  if (main.ariaBusy) return;
  main.ariaBusy = "true";
  const body = new URLSearchParams(new FormData(form, submitter));
  let problem = `${UNCONFIRMED} ${main.dataset.remedy}`;
  let news = "";
  try {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const response = await fetch(form.action, { method: "POST", body, signal });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (page.querySelector("main #count, #join")) {
      problem = page.querySelector("#problem").textContent;
      news = page.querySelector("#news").textContent;
      main.replaceWith(page.querySelector("main"));
      if (response.ok) news = submitter.dataset.done.replace("{}", body.get("reply"));
    } else {
      // An error of ours has its cause in a paragraph. A proxy's may be empty.
      problem = `${UNCONFIRMED} ${page.querySelector("p")?.textContent ?? main.dataset.remedy}`;
    }
  } catch (error) {
    console.warn(error);
  }
  main.ariaBusy = null;
  find("#problem").textContent = problem;
  find("#news").textContent = news && `${news} ${find("#count").textContent}`;
  present();
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const isTyping = event.target.matches("input:not([type=range])");
  // Enter keeps its own meaning: it presses the focused button, or sends the field.
  const isShortcut = !isTyping && !isReading() && event.key !== "Enter";
  const button = isShortcut && find(`[aria-keyshortcuts="${CSS.escape(event.key)}" i]`);
  if (event.repeat && (button || event.key === "Enter")) {
    // A held key would answer the next question unseen.
    event.preventDefault();
  } else if (button) {
    event.preventDefault();
    button.click();
  } else if (event.key === "Escape") {
    if (isReading()) find("#introduction").open = false;
    else find("h1").focus({ preventScroll: true });
  }
});

document.addEventListener("click", (event) => {
  const source = event.target.closest("#slider, #anchors button");
  if (event.detail > 1 && event.target.closest("button")) {
    // The second half of a double click would land on the next question.
    event.preventDefault();
  } else if (event.target.closest("#start")) {
    find("#introduction").open = false;
  } else if (source) {
    setDistance(source.value);
    if (event.pointerType === "touch") return;
    find("#distance").select();
    find("#distance").focus();
  }
});

// This event does not bubble, so it is caught on its way down.
document.addEventListener("toggle", ({ target }) => target.id === "introduction" && present(), true);

document.addEventListener("input", ({ target }) => target.closest(".scale") && setDistance(target.value));

function setDistance(text) {
  const field = find("#distance");
  if (field.value !== text) field.value = text;
  find("#slider").value = Number(text.replace(",", "."));
  find("#slider").classList.toggle("unset", !field.validity.valid);
}
