# Links a static library into one object in which only its own public names are global.
#     cmake -DLINKER=.. -DNM=.. -DOBJCOPY=.. -DLIBRARY=.. [-DUSES=..] -DOBJECT=.. -P Seal.cmake
# What it needs of the library USES is copied in, and made local too.
execute_process(COMMAND ${NM} -g --defined-only ${LIBRARY} OUTPUT_VARIABLE symbols
  COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " gait_[a-z0-9_]+\n" names "${symbols}")
string(JOIN "" names ${names})
file(WRITE ${OBJECT}.names "${names}")
execute_process(COMMAND ${LINKER} -r --whole-archive ${LIBRARY} --no-whole-archive ${USES}
  -o ${OBJECT} COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${OBJCOPY} --keep-global-symbols=${OBJECT}.names ${OBJECT}
  COMMAND_ERROR_IS_FATAL ANY)
