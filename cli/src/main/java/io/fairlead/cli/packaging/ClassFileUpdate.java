package io.fairlead.cli.packaging;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * Writes a jar's classes again in Java 8's file format. picocli's are in Java 5's, which the JVM leaves out of its class
 * cache, and parsing them would be a third of what {@code fairlead --help} takes.
 */
public final class ClassFileUpdate {
    private static final String NOTICE = "META-INF/FAIRLEAD-NOTICE";
    private static final ClassFileVersion JAVA_8 = ClassFileVersion.of(ClassFile.JAVA_8_VERSION, 0);

    private ClassFileUpdate() {}

    /** The argument is the jar, whose classes must also be on the class path. */
    public static void main(String[] args) throws IOException {
        ClassFile files = ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(
                ClassHierarchyResolver.ofResourceParsing(ClassFileUpdate.class.getClassLoader())));
        // Code that is passed through a transform gets the stack maps that the newer format needs.
        ClassTransform update = ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)
                .andThen((builder, part) -> builder.with(part instanceof ClassFileVersion ? JAVA_8 : part));
        try (FileSystem jar = FileSystems.newFileSystem(Path.of(args[0]));
                Stream<Path> entries = Files.walk(jar.getPath("/"))) {
            if (Files.exists(jar.getPath(NOTICE))) {
                return;
            }
            for (Path entry :
                    entries.filter(each -> each.toString().endsWith(".class")).toList()) {
                var model = files.parse(Files.readAllBytes(entry));
                if (model.majorVersion() < JAVA_8.majorVersion()) {
                    Files.write(entry, files.transformClass(model, update));
                }
            }
            Files.writeString(
                    jar.getPath(NOTICE),
                    "Fairlead's build rewrote these classes in Java 8's class file format. Their code is unchanged.\n");
        }
    }
}
