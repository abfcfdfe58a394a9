// The forms work without this. It adds the keys and the slider, and sends a form without leaving
// the page, so that the question is still there if the server has stopped.

const find = (selector) => document.querySelector(selector);
// The autofocus attribute would scroll a long question out of sight.
const focusQuestion = () => find("[data-focus]").focus({ preventScroll: true });
// Longer than the server waits for a study that another program is writing to.
const PATIENCE_MS = 40_000;
const STOPPED =
  "The server did not confirm that, and may have stopped. Your earlier answers are saved. " +
  "Run “submetric study serve” again on the same port, then try again here. It will count once.";

focusQuestion();

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { target: form, submitter } = event;
  const main = find("main");
  if (main.ariaBusy) return;
  main.ariaBusy = "true";
  const body = new URLSearchParams(new FormData(form, submitter));
  const done = submitter.dataset.done.replace("{}", body.get("reply"));
  let problem = STOPPED;
  try {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const response = await fetch(form.action, { method: "POST", body, signal });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    problem = page.querySelector("#problem")?.textContent ?? page.body.textContent;
    if (page.querySelector("main")) {
      main.replaceWith(page.querySelector("main"));
      focusQuestion();
    }
  } catch (error) {
    console.warn(error);
  }
  main.ariaBusy = null;
  find("#problem").textContent = problem;
  find("#news").textContent = problem ? "" : `${done} ${find("#count").textContent}`;
  scrollTo(0, 0);
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const button = find(`[aria-keyshortcuts="${CSS.escape(event.key)}" i]`);
  if (event.repeat && (button || event.key === "Enter")) {
    // A held key would answer the next question unseen.
    event.preventDefault();
  } else if (button && event.key !== "Enter") {
    // Enter keeps its own meaning: it presses the focused button, or sends the field.
    event.preventDefault();
    button.click();
  }
});

document.addEventListener("click", (event) => {
  const source = event.target.closest("#slider, #anchors button");
  if (event.detail > 1 && event.target.closest("button")) {
    // The second half of a double click would land on the next question.
    event.preventDefault();
  } else if (source) {
    setDistance(source.value);
    find("#distance").select();
    find("#distance").focus();
  }
});

document.addEventListener("input", ({ target }) => setDistance(target.value));

function setDistance(text) {
  const field = find("#distance");
  if (field.value !== text) field.value = text;
  find("#slider").value = Number(text.replace(",", "."));
  find("#slider").classList.toggle("unset", !field.validity.valid);
}
