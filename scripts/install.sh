# shellcheck shell=bash
# ./dev install.

# shellcheck source=scripts/image.sh
source "$(dirname "${BASH_SOURCE[0]}")/image.sh"

# Prints kind or minikube, whichever runs the cluster of this context.
local_cluster_tool() {
  if [[ $1 == kind-* ]] && command -v kind >/dev/null; then
    echo kind
  # The exit code of minikube status also tells of a single stopped node.
  elif [[ -n $1 && $(minikube status --profile "$1" 2>/dev/null) == *Running* ]]; then
    echo minikube
  else
    return 1
  fi
}

# Takes CONTEXT, and names at once all that only the user can provide.
need_local_cluster() {
  local lacking=""
  if [[ -z $1 ]]; then
    lacking+=$'\n'"No cluster is configured. Start one with kind or minikube."
  elif ! local_cluster_tool "$1" >/dev/null; then
    lacking+=$'\n'"The current context, $1, is not a running kind or minikube cluster. docs/install.md covers the others."
  fi
  can_have_debian_base "$(own_architecture)" ||
    lacking+=$'\n'"Building the image needs apt-get, or a running docker, podman or nerdctl."
  [[ -z $lacking ]] || fail "Cannot install Fairlead yet.$lacking"
}

# Takes CONTEXT ARCHIVE NAME.
load_image() {
  step "Loading the image into $1"
  if [[ $(local_cluster_tool "$1") == kind ]]; then
    kind load image-archive --name "${1#kind-}" "$2"
    return
  fi
  minikube image load --profile "$1" "$2"
  # That command succeeds even when the load has failed.
  [[ $(minikube image ls --profile "$1") == *"$3"* ]] ||
    fail "minikube did not load $3. This says why: minikube image load --profile $1 --alsologtostderr $2"
}

# Takes NAMESPACE.
fail_with_pods() {
  kubectl get pods --namespace "$1" --output wide >&2
  kubectl get events --namespace "$1" --field-selector type=Warning >&2
  fail "Fairlead did not start. The state of its pods and their warnings are above."
}

# The arguments go to Helm.
install_locally() {
  local context arch tag image_runtime namespace=fairlead-system timeout=25m skip_crds=false previous="" word
  for word in "$@"; do
    case $previous in -n | --namespace) namespace=$word ;; --timeout) timeout=$word ;; esac
    case $word in -n=* | --namespace=*) namespace=${word#*=} ;; --timeout=*) timeout=${word#*=} ;; esac
    previous=$word
  done
  command -v kubectl >/dev/null || need_programs kubectl
  context=$(kubectl config current-context 2>/dev/null) || context=""
  need_local_cluster "$context"
  command -v helm >/dev/null || need_programs helm
  arch=$(own_architecture)
  need_current_image "$arch"
  tag=$(product_version)
  load_image "$context" "dist/target/image-$arch.tar" "$local_image:$tag"
  step "Installing the chart"
  # Where Pod Security is enforced, speakers start only in a namespace that allows the node's network.
  kubectl get namespace "$namespace" >/dev/null 2>&1 || kubectl create namespace "$namespace"
  kubectl label --overwrite namespace "$namespace" pod-security.kubernetes.io/enforce=privileged
  # The operator upgrades CRDs that an uninstall has left. Helm 4 would write over them, or meet a conflict.
  ! kubectl get crd ipaddresspools.fairlead.io >/dev/null 2>&1 || skip_crds=true
  # The tag stays the same from build to build, so the image's id is what makes the pods restart.
  # Helm would forget the values of the last run, and with them the pools, since some are set here.
  helm upgrade --install fairlead charts/fairlead --namespace "$namespace" --wait --timeout "$timeout" --skip-crds="$skip_crds" \
    --reset-then-reuse-values --set-string "runtime=$image_runtime,image.tag=$tag,image.buildId=$(<dist/target/jib-image.id)" "$@" ||
    fail_with_pods "$namespace"
  # Helm 3 takes a DaemonSet for ready while one pod is not, and that may be the only speaker.
  kubectl rollout status daemonset/fairlead-speaker --namespace "$namespace" --timeout "$timeout" ||
    fail_with_pods "$namespace"
}
