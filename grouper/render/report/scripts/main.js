// Each part of the page says which settings it follows. Then all of them are drawn for the first time.

loadReviews();
setUpAbout();
setUpDownloads();
setUpSelection();
setUpLists();
setUpOverlays();
setUpTooltip();
setUpHistogram();
setUpInputs();
setUpCards();
setUpViewer();
changed("review", ...Object.keys(state));

loaded.then(() => {
  if (results.length && !cardOf(results.at(-1))) notify("This file is cut short, and lacks some of its pictures.");
});
