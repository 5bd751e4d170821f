// The first showing, once every part is in place.

showStep(0);
enter(content.initial);
showEdits();
