# Mesa 26, from the backports to Debian 13.

source .ci/systems/mesa25.sh
release=trixie-backports
