package org.splicesig.federation.internal.wire;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.splicesig.MalformedException;
import org.splicesig.federation.model.Contexts;

/**
 * One protobuf message's fields, which share its bytes. Generated classes would make an object for
 * each of the millions of empty entries that fit a frame, before any could be counted.
 */
final class Fields {
  private static final int MAX_FIELDS = Bundles.MAX_MESSAGES + 64;

  private record Field(int number, long varint, @Nullable ByteString bytes) {}

  private final List<Field> fields = new ArrayList<>(3);

  private Fields() {}

  static Fields of(ByteString message) throws MalformedException {
    var read = new Fields();
    CodedInputStream in = message.newCodedInput();
    in.enableAliasing(true);
    try {
      for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
        int number = WireFormat.getTagFieldNumber(tag);
        switch (WireFormat.getTagWireType(tag)) {
          case WireFormat.WIRETYPE_VARINT ->
              read.fields.add(new Field(number, in.readInt64(), null));
          case WireFormat.WIRETYPE_LENGTH_DELIMITED ->
              read.fields.add(new Field(number, 0, in.readBytes()));
          case WireFormat.WIRETYPE_FIXED32, WireFormat.WIRETYPE_FIXED64 -> in.skipField(tag);
          default -> throw new MalformedException("not proto3: it has a group, or no wire type");
        }
        if (read.fields.size() > MAX_FIELDS) {
          throw new MalformedException("there are more than " + MAX_FIELDS + " fields");
        }
      }
    } catch (IOException e) {
      throw new MalformedException("not protobuf, or cut short");
    }
    return read;
  }

  /** Returns the number of the last field of bytes that is at most {@code highest}, or 0. */
  int lastUpTo(int highest) {
    for (Field field : Lists.reverse(fields)) {
      if (field.number <= highest && field.bytes != null) {
        return field.number;
      }
    }
    return 0;
  }

  long varint(int number) {
    long last = 0;
    for (Field field : fields) {
      last = field.number == number && field.bytes == null ? field.varint : last;
    }
    return last;
  }

  @Nullable ByteString optional(int number) {
    ByteString last = null;
    for (Field field : fields) {
      last = field.number == number && field.bytes != null ? field.bytes : last;
    }
    return last;
  }

  ByteString bytes(int number) {
    return requireNonNullElse(optional(number), ByteString.EMPTY);
  }

  String string(int number, String name, int maxBytes) throws MalformedException {
    ByteString bytes = bytes(number, name, 0, maxBytes);
    if (!bytes.isValidUtf8()) {
      throw new MalformedException(name + " is not UTF-8");
    }
    return bytes.toStringUtf8();
  }

  ByteString bytes(int number, String name, int min, int max) throws MalformedException {
    ByteString bytes = bytes(number);
    if (bytes.size() < min || bytes.size() > max) {
      throw new MalformedException(
          "%s has %s bytes; it must have %s"
              .formatted(name, bytes.size(), min == max ? min : min + " to " + max));
    }
    return bytes;
  }

  String origin(int number) throws MalformedException {
    try {
      return Contexts.origin(string(number, "an origin", 255));
    } catch (IllegalArgumentException e) {
      throw new MalformedException(String.valueOf(e.getMessage()));
    }
  }

  List<ByteString> all(int number) {
    List<ByteString> all = new ArrayList<>();
    for (Field field : fields) {
      if (field.number == number && field.bytes != null) {
        all.add(field.bytes);
      }
    }
    return all;
  }

  List<Fields> repeated(int number, String name, int max) throws MalformedException {
    List<ByteString> entries = all(number);
    if (entries.size() > max) {
      throw new MalformedException("there are more than " + max + " " + name);
    }
    List<Fields> all = new ArrayList<>();
    for (ByteString entry : entries) {
      all.add(of(entry));
    }
    return all;
  }

  /** Writes a message's fields. */
  interface Writer {
    void write(CodedOutputStream out) throws IOException;
  }

  static ByteString write(Writer writer) {
    return write(128, writer);
  }

  /** Writes about so many bytes. */
  static ByteString write(int expected, Writer writer) {
    ByteString.Output bytes = ByteString.newOutput(expected);
    CodedOutputStream out = CodedOutputStream.newInstance(bytes, 128);
    try {
      writer.write(out);
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteString();
  }
}
