# Runs in the sandbox in place of one program of a goal's check, with that program and its arguments as its own.
# It says where the program lies, what the search paths are, and has the program's Python say where it finds the project.

for name in $WHERE_FROM_NAMES; do
  [ -n "${!name}" ] && echo "dsh-loopx $name ${!name}"
done

program=$(type -P -- "$1") || exit 0
[[ $program == /* ]] || program=$PWD/$program
echo "dsh-loopx program $program"

# These read the project's files, or make environments of their own, but import none of it.
tool=${1##*/}
[[ $tool == python* && $2 == -m ]] && tool=$3
[[ $2 == -V || $2 == --version ]] && exit 0
case $tool in
  ruff | black | isort | flake8 | mypy | pyright | pylint | pip* | venv | uv | poetry | pdm | hatch | tox | nox | pre-commit) exit 0 ;;
esac

folder=${program%/*}
IFS= read -r -n 1000 first_line <"$program"
if [[ ${1##*/} == python* || ${1##*/} == pypy* ]]; then
  python=("$program")
elif [[ $first_line == '#!'* && -e $folder/../pyvenv.cfg && $first_line != *python* ]]; then
  # pip starts Python through sh where the environment's path is long or has a space.
  python=("$folder/python")
elif [[ $first_line == '#!'*python* ]]; then
  read -r -a python <<<"${first_line#??}"
elif [[ $folder == */shims && ( $tool == pytest || $tool == coverage ) ]]; then
  python=("$folder/python")
else
  exit 0
fi
exec "${python[@]}" -B -c "$WHERE_FROM_PYTHON" "$program" "${@:2}"
