include Makefile

.PHONY: before-tests programs installed

before-tests: $(READY) programs installed

programs:
	hash caddy chromium firefox-esr || { apt-get update -qq && DEBIAN_FRONTEND=noninteractive \
	  apt-get install -qq --no-install-recommends caddy chromium firefox-esr fonts-liberation; }

installed:
	.ci/installed
