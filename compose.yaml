name: forgepilot

services:
  forgepilot:
    build: .
    restart: unless-stopped
    # Behind a reverse proxy, add: --public-url, https://forge.example.com
    command: [serve, --host, 0.0.0.0]
    ports:
      # The host's loopback alone. Reach it over SSH, or through a reverse proxy with TLS.
      - 127.0.0.1:7437:7437
    # Each is passed on only if it is set.
    environment:
      FORGEPILOT_WEB_TOKEN:
      FORGEPILOT_PROVIDER:
      FORGEPILOT_BASE_URL:
      FORGEPILOT_MODEL:
      FORGEPILOT_API_KEY:
    volumes:
      - data:/data
      - ${FORGEPILOT_PROJECTS:?set it to the folder that holds your repositories}:/projects
    cap_drop: [ALL]
    security_opt:
      - no-new-privileges:true

volumes:
  data:
