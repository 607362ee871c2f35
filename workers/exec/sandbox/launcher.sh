# Runs inside the sandbox. The library takes a command as a shell string, and this is that string for every command:
# the words come in numbered variables, so no shell ever parses them.
# They are: socat, the folder of ports, the port to serve, the ports to reach, NAME=value…, --, the program, its arguments.
set --
for ((word = 0; word < FORGEPILOT_WORDS; word++)); do
  name=FORGEPILOT_WORD_$word
  set -- "$@" "${!name}"
  unset "$name"
done
unset FORGEPILOT_WORDS
socat=$1 ports=$2 served=$3 reached=$4
shift 4
while [ "$1" != -- ]; do
  export "$1"
  shift
done
shift

# Each command has a network of its own, so a background job's port is carried across by a socket file.
answers() { (: <"/dev/tcp/$1/$2") 2>/dev/null; }
if [ -n "$served" ]; then
  (
    cd "$ports" || exit
    while :; do
      answers 127.0.0.1 "$served" && exec "$socat" "UNIX-LISTEN:$served,fork,unlink-early" "TCP4:127.0.0.1:$served"
      answers ::1 "$served" && exec "$socat" "UNIX-LISTEN:$served,fork,unlink-early" "TCP6:[::1]:$served"
      sleep 0.1
    done &
  ) >/dev/null 2>&1
fi
for port in $reached; do
  (
    cd "$ports" || exit
    "$socat" "TCP6-LISTEN:$port,ipv6only=0,fork,reuseaddr,backlog=128" "UNIX-CONNECT:$port" ||
      "$socat" "TCP4-LISTEN:$port,fork,reuseaddr,backlog=128" "UNIX-CONNECT:$port" &
  ) >/dev/null 2>&1
  for _ in {1..200}; do
    answers 127.0.0.1 "$port" && break
    sleep 0.02
  done
done

cd "$PWD" && exec -- "$@"
