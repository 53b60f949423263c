#!/usr/bin/env bash
# Usage: unshare --mount install.sh DIRECTORY deb|rpm|tar.gz
# Installs the packages in DIRECTORY/packages into a throwaway copy of this machine's root. The node package records
# as its unit would run it, with no Java on the PATH; then the full package replays that. The report is printed.
set -euo pipefail
directory=$1
root=$directory/root
mkdir "$root"
mount -t tmpfs tmpfs "$root"
mkdir "$root"/{upper,work,all}
mount -t overlay overlay -o "lowerdir=/,upperdir=$root/upper,workdir=$root/work" "$root/all"
for kept in /proc /sys /dev; do mount --rbind $kept "$root/all$kept"; done
mount -t tmpfs tmpfs "$root/all/run"
mkdir "$root/all/run/given"
mount --bind "$directory" "$root/all/run/given"
chmod 755 "$directory"

add() {
  case $1 in
    *.deb) dpkg --force-depends --install "$1" ;;
    *.rpm) rpm --nodeps --upgrade --replacepkgs "$1" ;;
    *) tar -C /opt -xf "$1" && /opt/jobmeter/bin/set-up ;;
  esac
}

drop() {
  case $1 in
    deb) dpkg --remove jobmeter-node ;;
    rpm) rpm --erase jobmeter-node ;;
    *) /opt/jobmeter/bin/set-up --remove && rm -r /opt/jobmeter ;;
  esac
}

inside() {
  set -euo pipefail
  exec 3>&1 >&2
  cd /run/given/packages
  add jobmeter-node*"$1"
  echo cluster=kept >>/etc/jobmeter/jobmeter.properties
  add jobmeter-node*"$1"
  systemd-analyze verify jobmeter-collect.service

  install -d -o jobmeter-collect /run/out
  JAVA_HOME=/no-java JOBMETER_HOME=/run/out XDG_CACHE_HOME=/run/out LD_LIBRARY_PATH=/run/given/driver \
    setpriv --reuid=jobmeter-collect --regid=jobmeter-collect --clear-groups --no-new-privs \
    --bounding-set=-all,+sys_ptrace --inh-caps=+sys_ptrace --ambient-caps=+sys_ptrace \
    jobmeter collect --record /run/out/node.avro >/run/out/log &
  until grep -qs ready /run/out/log; do kill -0 $!; sleep 0.1; done
  sleep 1
  kill $!
  wait $!

  drop "$1"
  [[ ! -e /usr/bin/jobmeter && ! -e /opt/jobmeter/lib ]]
  add jobmeter[-_][0-9]*"$1"
  systemd-analyze verify jobmeter-{bridge,account,store,mail}.service
  jobmeter replay --recording /run/out/node.avro --format json >&3
}

export -f add drop inside
chroot "$root/all" env -u TMPDIR bash -c "inside $2"
