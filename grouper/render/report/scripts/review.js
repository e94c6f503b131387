// What the reader has rejected. The browser keeps it under each result's id, so every report of that result shares it.

const REVIEW = "grouper review ";
const reviews = new Map();

/** Whether a whole picture is rejected, and the set of its rejected parts. */
const reviewOf = row => reviews.get(row.id) ?? {picture: false, parts: new Set()};

function loadReviews() {
  reviews.clear();
  try {
    for (const name of Object.keys(localStorage).filter(name => name.startsWith(REVIEW))) {
      const {picture, parts} = JSON.parse(localStorage.getItem(name));
      reviews.set(name.slice(REVIEW.length), {picture, parts: new Set(parts)});
    }
  } catch {
    // The reader hears of it on rejecting something.
  }
}

function saveReview(row, {picture, parts}) {
  reviews.set(row.id, {picture, parts});
  try {
    if (picture || parts.size) localStorage.setItem(REVIEW + row.id, JSON.stringify({picture, parts: [...parts]}));
    else localStorage.removeItem(REVIEW + row.id);
  } catch {
    notify("This browser will not store your rejections. Download your table before you leave or reload the page.");
  }
}

function rejectPictures(chosen, picture) {
  for (const row of chosen.filter(row => row.id)) saveReview(row, {...reviewOf(row), picture});
  changed("review");
}

const togglePicture = row => rejectPictures([row], !reviewOf(row).picture);

function togglePart(row, part) {
  const review = reviewOf(row);
  if (!review.parts.delete(part)) review.parts.add(part);
  saveReview(row, review);
  changed("review");
}

function restoreParts(row) {
  saveReview(row, {...reviewOf(row), parts: new Set()});
  changed("review");
}

function reloadReviews() {
  loadReviews();
  changed("review");
}

// Another tab may show the same results, now or while this one is in the browser's history.
addEventListener("storage", reloadReviews);
addEventListener("pageshow", event => event.persisted && reloadReviews());
