// The first showing, once every part is in place.

advise();
showStep(0);
enter(content.initial);
